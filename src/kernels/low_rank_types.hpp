// What the low-rank kernels work on. Every pointer is into the device's memory.
#pragma once

#include <cstdint>
#include <type_traits>

namespace gapless {

/// A line is a row or a column of the matrix. The factor being solved for is called `own`, and
/// has one vector for each line of its side; the factor that is held is called `other`.
enum class Side { rows, columns };

constexpr Side sides[]{Side::rows, Side::columns};

constexpr Side opposite(Side side) {
  return side == Side::rows ? Side::columns : Side::rows;
}

/// Vectors are padded with zeros to a multiple of this many numbers.
constexpr int width_unit = 16;

/// One vector for each of `count` lines.
template <class T>
struct Lines {
  T* data = nullptr;
  std::int64_t count = 0;
  int width = 0;

  constexpr T* operator[](std::int64_t line) const { return data + line * width; }
  [[nodiscard]] constexpr std::int64_t size() const { return count * width; }
  [[nodiscard]] constexpr Lines slice(std::int64_t first, std::int64_t lines) const {
    return {(*this)[first], lines, width};
  }
};

/// What each place in a line's vector is: first `rank` factors, then any offset and constant 1.
struct Unknowns {
  int rank = 0;
  int used = 0;       ///< Places before the padding.
  int constant = -1;  ///< The place that stays 1, if any.
  double ridge = 0;
  double offset_ridge = 0;

  [[nodiscard]] constexpr bool is_free(int place) const {
    return place < used && place != constant;
  }
  [[nodiscard]] constexpr double ridge_at(int place) const {
    return !is_free(place) ? 0 : place < rank ? ridge : offset_ridge;
  }
};

/// The share by which the diagonal of a system is raised before it is solved. Systems are solved
/// for corrections, so this tames singular ones without moving the answer.
template <class T>
constexpr double damping = std::is_same_v<T, float> ? 1e-5 : 1e-11;

/// The least accuracy a pass over the cells may have. A back end is free to give more.
enum class PassAccuracy {
  coarse,   ///< Values, factors and products in half precision.
  refined,  ///< Residuals found in full precision, then multiplied in half.
  full,
};

/// One pass over a shard's cells.
template <class T>
struct Pass {
  Side side = Side::rows;
  Lines<T> other;
  int used = 0;
  PassAccuracy accuracy = PassAccuracy::full;
  /// The root mean square of values (coarse), or a bound on that of residuals (refined).
  double magnitude = 1;
};

/// Every cell of a range of rows. NaN marks a hole.
template <class T>
struct DenseCells {
  const T* values = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
};

/// A line's entries are those from its start up to that of the next.
template <class T>
struct CompressedLines {
  std::int64_t count = 0;
  const std::int64_t* starts = nullptr;
  const std::int32_t* indices = nullptr;
  const T* values = nullptr;
  std::int64_t known = 0;
  std::int64_t first_entry = 0;  ///< The first start, which is not 0 in a slice of other lines.

  [[nodiscard]] constexpr std::int64_t end_entry() const { return first_entry + known; }
};

/// Room for compressed lines.
template <class T>
struct LineStore {
  std::int64_t count = 0;
  std::int64_t* starts = nullptr;
  std::int32_t* indices = nullptr;
  T* values = nullptr;
};

/// Known cells in any order. A cell that is listed twice counts twice.
template <class T>
struct Triplets {
  std::int64_t known = 0;
  const std::int32_t* lines = nullptr;
  const std::int32_t* indices = nullptr;
  const T* values = nullptr;
};

/// The known cells of a range of rows, once for each side.
template <class T>
struct SparseCells {
  CompressedLines<T> by_row;
  CompressedLines<T> by_column;

  [[nodiscard]] constexpr const CompressedLines<T>& along(Side side) const {
    return side == Side::rows ? by_row : by_column;
  }
};

struct Survey {
  double known = 0;
  double squares = 0;
};

/// Sums over the lines of a step.
struct StepTotals {
  double squared_error = 0;  ///< Before the step.
  double gain = 0;           ///< How far the step lowers the objective.
  double leftover = 0;       ///< An estimate of what one more iteration would gain.
};

/// What the conjugate gradient method remembers of one line.
struct LineSearch {
  double slope = 0;   ///< The gradient times the last direction.
  double length = 0;  ///< Of the last step.
  double gain = 0;

  /// Records an exact line search. Returns false where rounding has left no way down.
  constexpr bool advance(double new_slope, double curvature) {
    constexpr double huge = 1e150;
    const bool descends = new_slope > 0 && new_slope < huge && curvature > 0 && curvature < huge;
    slope = descends ? new_slope : 0;
    length = descends ? new_slope / curvature : 0;
    gain += slope * length;
    return descends;
  }

  /// The share of the last direction that makes the next one conjugate to it.
  [[nodiscard]] constexpr double share_kept(double new_slope) const {
    return slope > 0 ? new_slope / slope : 0;
  }

  /// Whether one more step of the same length may be taken without measuring its curvature. The
  /// preconditioner bounds that curvature by `new_slope`, so the step cannot lose half the gain.
  [[nodiscard]] constexpr bool may_repeat(double new_slope) const {
    return length > 0 && new_slope > 0 && 2 * length * new_slope * (length - 2) <= gain;
  }
};

/// The conjugate gradient method on many lines at once.
template <class T>
struct Descent {
  Lines<T> own;
  Lines<T> gradient;  ///< Points downhill, as every gradient here does.
  Lines<T> direction;
  Lines<T> product;  ///< By turns the direction's curvature and the preconditioned gradient.
  LineSearch* searches = nullptr;
  Unknowns unknowns;
  double relaxation = 1;  ///< `own` moves this many times as far as the method says.

  [[nodiscard]] constexpr Descent slice(std::int64_t first, std::int64_t lines) const {
    return {own.slice(first, lines),
            gradient.slice(first, lines),
            direction.slice(first, lines),
            product.slice(first, lines),
            searches + first,
            unknowns,
            relaxation};
  }
};

}  // namespace gapless
