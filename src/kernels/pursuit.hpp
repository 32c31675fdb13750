// Kernels of principal component pursuit. What happens to one cell is written here, once.
#pragma once

#include <bit>
#include <cstdint>

#include "kernels/arrays.hpp"

namespace gapless {

/// A matrix of floats or of doubles, stored in any order. NaN marks a hole.
struct StridedCells {
  const float* floats = nullptr;
  const double* doubles = nullptr;  ///< Read if there are no floats.
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 1;

  constexpr double operator()(std::int64_t row, std::int64_t column) const {
    const std::int64_t index = row * row_stride + column * column_stride;
    return floats != nullptr ? floats[index] : doubles[index];
  }
  [[nodiscard]] constexpr StridedCells transposed() const {
    return {floats, doubles, columns, rows, column_stride, row_stride};
  }
};

/// Cells are counted by their exponent as a double, with one more bin for the holes.
struct Magnitudes {
  static constexpr int zero = 0;
  static constexpr int one = 1023;
  static constexpr int infinite = 2047;
  static constexpr int hole = 2048;
  static constexpr int bins = 2049;

  static constexpr int bin_of(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value) << 1;
    return bits > std::uint64_t{infinite} << 53 ? hole : static_cast<int>(bits >> 53);
  }
};

/// Sums of squares over the cells of a `PursuitStep`.
template <class T>
struct StepSquares {
  T primal = 0;  ///< Of the moves of cells that the low-rank part is to fit.
  T dual = 0;    ///< Of the moves of holes, and of cells in the sparse part.
  T multipliers = 0;

  template <class Part>
  constexpr void operator+=(const StepSquares<Part>& part) {
    primal += part.primal;
    dual += part.dual;
    multipliers += part.multipliers;
  }
};

/// Moves some rows of the state, which is the low-rank part plus threshold * multipliers.
struct PursuitStep {
  StridedCells cells;
  std::int64_t first_row;
  Array state;  ///< Its columns past those of the cells stay zero.
  const float* low_rank;
  double inverse_scale;  ///< Takes cells to the unit of the state.
  float carried;         ///< The next threshold over the last.
  float yielding;        ///< Below 1 where small differences count by their squares.
  float bound;           ///< The next threshold times alpha.

  [[nodiscard]] constexpr float cell(std::int64_t row, std::int64_t column) const {
    return static_cast<float>(cells(first_row + row, column) * inverse_scale);
  }

  [[nodiscard]] constexpr StepSquares<float> take(std::int64_t index, float value) const {
    const float estimate = low_rank[index];
    const float before = carried * (state.data[index] - estimate);
    const float pull = yielding * (value - estimate + before);
    const float above = pull < -bound ? -bound : pull;
    const float within = above > bound ? bound : above;
    const float after = steps::is_hole(value) ? 0 : within;
    const float square = (after - before) * (after - before);
    const float primal = after == pull ? square : 0;
    state.data[index] = estimate + after;
    return {primal, square - primal, after * after};
  }
};

class PursuitKernels {
 public:
  virtual ~PursuitKernels() = default;

  /// Adds each cell to its one of `Magnitudes::bins` counts.
  virtual void count_magnitudes(const StridedCells& cells, std::uint64_t* counts) = 0;
  /// Adds to `totals`.
  virtual void advance(const PursuitStep& step, StepSquares<double>* totals) = 0;
};

}  // namespace gapless
