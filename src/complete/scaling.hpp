#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "complete/job.hpp"
#include "complete/row_scaling.hpp"

namespace gapless {

/// Takes the square root `roots` times, keeping the sign.
inline double signed_root(double value, int roots) {
  for (int root = 0; root < roots; ++root) value = std::copysign(std::sqrt(std::abs(value)), value);
  return value;
}

/// The solver sees (root of the value - centre) / scale, which is of order 1. A column of scale 0
/// is kept from it, and estimated by its centre: a constant in the table's own units, or NaN if
/// nothing is known of the column.
struct Scaling {
  static constexpr int most_roots = 3;

  std::vector<double> centres;
  std::vector<double> scales;
  int roots = 0;    ///< Each one halves the power, and draws in a long tail further.
  RowScaling rows;  ///< Comes before all else. A model keeps only its treatment.

  [[nodiscard]] double scaled(const Cell& cell, double value) const {
    const double root = signed_root(rows.scaled(cell.row, value), roots);
    return (root - centres[cell.column]) / scales[cell.column];
  }

  [[nodiscard]] double unscaled(const Cell& cell, double scaled_value) const {
    const std::int64_t column = cell.column;
    if (scales[column] == 0) return centres[column];
    double value = centres[column] + scales[column] * scaled_value;
    for (int root = 0; root < roots; ++root) value *= std::abs(value);
    return rows.unscaled(cell.row, value);
  }
};

/// One scale for all columns, unless they differ widely. Without `centred`, the centres are 0, so
/// that a table of low rank keeps its rank. The same columns have scale 0 for any `roots`.
Scaling scaling_of(const Job& job, bool centred, int roots, RowScaling rows);

/// The same from the moments of the columns once their rows are scaled and their roots taken.
Scaling scaling_of(const Profile& profile, const std::vector<Moments>& columns, bool centred,
                   int roots, RowScaling rows);

/// The same without roots, and with the rows scaled if they need it.
Scaling scaling_of(const Job& job, bool centred);

}  // namespace gapless
