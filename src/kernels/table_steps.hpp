// Steps over a dense table that lies in a device's memory: from its cells to those of the solver,
// and from factors to its holes.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include "core/moments.hpp"
#include "kernels/array_steps.hpp"
#include "kernels/low_rank_types.hpp"

namespace gapless::steps {

/// The known cells of a row, and the binary exponents of those that are not 0.
struct RowTally {
  std::int32_t known = 0;
  std::int32_t sized = 0;
  std::int64_t exponents = 0;  ///< As doubles store them.

  constexpr void add(double value) {
    const auto exponent = std::bit_cast<std::int64_t>(value) >> 52 & 0x7ff;
    merge({1, exponent != 0 ? 1 : 0, exponent});
  }
  constexpr void merge(const RowTally& other) {
    known += other.known;
    sized += other.sized;
    exponents += other.exponents;
  }
};

/// Over `shares` rows and the table's columns. Shares take the table's rows by turns.
template <class T>
struct SurveyColumns {
  DenseCells<T> cells;
  std::int64_t shares;
  Moments* parts;

  constexpr float operator()(Place at) const {
    Moments moments;
    for (std::int64_t row = at.row; row < cells.rows; row += shares) {
      const T value = cells.values[row * cells.columns + at.column];
      if (!is_hole(static_cast<float>(value))) moments.add(value);
    }
    parts[at.index] = moments;
    return 0;
  }
};

/// Over the table's rows and `shares` columns. Shares take the table's columns by turns.
template <class T>
struct SurveyRows {
  DenseCells<T> cells;
  std::int64_t shares;
  RowTally* parts;

  constexpr float operator()(Place at) const {
    RowTally tally;
    for (std::int64_t column = at.column; column < cells.columns; column += shares) {
      const T value = cells.values[at.row * cells.columns + column];
      if (!is_hole(static_cast<float>(value))) tally.add(value);
    }
    parts[at.column * cells.rows + at.row] = tally;
    return 0;
  }
};

/// Over one row, with a column for each line. The first share takes in the others.
template <class Part>
struct MergeShares {
  Part* parts;  ///< By share and by line.
  std::int64_t shares;
  std::int64_t lines;

  constexpr float operator()(Place at) const {
    Part whole;
    for (std::int64_t share = 0; share < shares; ++share)
      whole.merge(parts[share * lines + at.column]);
    parts[at.column] = whole;
    return 0;
  }
};

/// A value is its line's centre plus its scale times what the solver sees; first for columns, and
/// then for rows. A column of scale 0 is its centre alone.
struct Units {
  const double* centres;
  const double* scales;
  const double* row_centres;  ///< Both are null unless rows are scaled.
  const double* row_scales;

  [[nodiscard]] constexpr double scaled(std::int64_t row, int column, double value) const {
    if (row_scales != nullptr)
      value = row_scales[row] > 0 ? (value - row_centres[row]) / row_scales[row] : 0;
    return (value - centres[column]) / scales[column];
  }
  [[nodiscard]] constexpr double unscaled(std::int64_t row, int column, double part) const {
    const double value = centres[column] + scales[column] * part;
    if (row_scales == nullptr || scales[column] == 0) return value;
    return row_centres[row] + row_scales[row] * value;
  }
};

/// Over the solver's cells, which lack some of the table's columns.
template <class Stored, class T>
struct ScaleCells {
  DenseCells<Stored> cells;
  const std::int32_t* columns;  ///< The table's index of each one that the solver has.
  Units units;
  T* scaled;

  constexpr float operator()(Place at) const {
    const int column = columns[at.column];
    const Stored value = cells.values[at.row * cells.columns + column];
    const bool is_known = !is_hole(static_cast<float>(value));
    scaled[at.index] = static_cast<T>(is_known ? units.scaled(at.row, column, value) : value);
    return 0;
  }
};

/// Over one column, with a row for each of `indices`.
template <class T>
struct MakeHoles {
  const std::int64_t* indices;
  T* cells;

  constexpr float operator()(Place at) const {
    cells[indices[at.row]] = std::numeric_limits<T>::quiet_NaN();
    return 0;
  }
};

/// Over the table's columns, with a row for each strip of `height` rows. A row whose factor is NaN
/// keeps its holes.
template <class T>
struct FillStrips {
  /// The rows that share one load of a column's factor.
  static constexpr int height = 8;

  T* cells;
  std::int64_t rows;
  std::int64_t columns;
  const T* left;   ///< By strip, by place, and by row of the strip; padded to whole strips.
  const T* right;  ///< By place and by column.
  int places;
  Units units;
  double min;
  double max;

  constexpr float operator()(Place at) const {
    take(at, std::make_integer_sequence<int, height>());
    return 0;
  }

  /// The lines are unrolled, so that their sums stay in registers.
  template <int... line>
  constexpr void take(Place at, std::integer_sequence<int, line...> /*lines*/) const {
    T sums[height]{};
    const T* lines = left + at.row * places * height;
    for (int place = 0; place < places; ++place, lines += height) {
      const T weight = right[place * columns + at.column];
      ((sums[line] += weight * lines[line]), ...);
    }
    (fill(at.row * height + line, at.column, sums[line]), ...);
  }

  constexpr void fill(std::int64_t row, int column, T part) const {
    if (row >= rows) return;
    T& cell = cells[row * columns + column];
    if (!is_hole(static_cast<float>(cell))) return;
    const double value = units.unscaled(row, column, part);
    cell = static_cast<T>(value < min ? min : value > max ? max : value);
  }
};

}  // namespace gapless::steps
