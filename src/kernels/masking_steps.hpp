// Masking and unmasking, in place. Both are cell = gain * cell + vectors * weights, with a gain and
// weights for each column. A hole is NaN, and so stays one.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/array_steps.hpp"

namespace gapless::steps {

/// The rows that share one load of a column's weights, so that the cells are most of the traffic.
constexpr int strip_rows = 8;

struct Mixture {
  const double* vectors;  ///< By strip, by vector, and by row of the strip; padded to whole strips.
  const double* weights;  ///< By vector and by column, so that neighbours load neighbours.
  const double* gains;
  std::int64_t columns;
  int count;

  [[nodiscard]] constexpr std::int64_t place_of(std::int64_t row, int vector) const {
    return (row / strip_rows * count + vector) * strip_rows + row % strip_rows;
  }
};

/// Over the columns of dense cells, with a row for each strip.
template <class T>
struct MaskStrips {
  Mixture mixture;
  T* cells;
  std::int64_t rows;

  constexpr float operator()(Place at) const {
    const std::int64_t first = at.row * strip_rows;
    if (first + strip_rows <= rows) {
      take(first, at.column, std::make_integer_sequence<int, strip_rows>());
    } else {
      for (std::int64_t row = first; row < rows; ++row)
        take(row, at.column, std::integer_sequence<int, 0>());
    }
    return 0;
  }

  /// The lines are unrolled, so that their sums stay in registers and their loads overlap.
  template <int... line>
  constexpr void take(std::int64_t row, int column,
                      std::integer_sequence<int, line...> /*lines*/) const {
    T* top = cells + row * mixture.columns + column;
    const double* vectors = mixture.vectors + mixture.place_of(row, 0);
    const double gain = mixture.gains[column];
    double sums[]{gain * top[line * mixture.columns]...};
    for (int vector = 0; vector < mixture.count; ++vector, vectors += strip_rows) {
      const double weight = mixture.weights[vector * mixture.columns + column];
      ((sums[line] += weight * vectors[line]), ...);
    }
    ((top[line * mixture.columns] = static_cast<T>(sums[line])), ...);
  }
};

/// Over the rows of sparse cells, with a column for each of the `lanes` that share a row's entries.
struct MaskEntries {
  Mixture mixture;
  const std::int64_t* starts;
  const std::int32_t* indices;
  double* values;
  int lanes;

  constexpr float operator()(Place at) const {
    const double* vectors = mixture.vectors + mixture.place_of(at.row, 0);
    for (auto entry = starts[at.row] + at.column; entry < starts[at.row + 1]; entry += lanes) {
      const std::int32_t column = indices[entry];
      double sum = mixture.gains[column] * values[entry];
      for (std::int64_t vector = 0; vector < mixture.count; ++vector) {
        sum += mixture.weights[vector * mixture.columns + column] * vectors[vector * strip_rows];
      }
      values[entry] = sum;
    }
    return 0;
  }
};

}  // namespace gapless::steps
