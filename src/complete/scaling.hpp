#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "complete/job.hpp"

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
  int roots = 0;  ///< Each one halves the power, and draws in a long tail further.

  [[nodiscard]] double scaled(std::int64_t column, double value) const {
    return (signed_root(value, roots) - centres[column]) / scales[column];
  }

  [[nodiscard]] double unscaled(std::int64_t column, double scaled_value) const {
    if (scales[column] == 0) return centres[column];
    double value = centres[column] + scales[column] * scaled_value;
    for (int root = 0; root < roots; ++root) value *= std::abs(value);
    return value;
  }
};

/// One scale for all columns, unless they differ widely. Without `centred`, the centres are 0, so
/// that a table of low rank keeps its rank. The same columns have scale 0 for any `roots`.
Scaling scaling_of(const Job& job, bool centred, int roots = 0);

}  // namespace gapless
