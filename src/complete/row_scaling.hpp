#pragma once

#include <cstdint>
#include <vector>

#include "complete/job.hpp"

namespace gapless {

/// What is done to each row before the columns are scaled. Models hold these numbers.
enum class RowTreatment { none = 0, scaled = 1, centred_and_scaled = 2 };

/// Brings rows of widely different sizes to one size. A row of scale 0 is filled with its centre.
struct RowScaling {
  RowTreatment treatment = RowTreatment::none;
  std::vector<double> centres;
  std::vector<double> scales;

  [[nodiscard]] bool is_used() const { return treatment != RowTreatment::none; }

  [[nodiscard]] double scaled(std::int64_t row, double value) const {
    if (!is_used()) return value;
    return scales[row] > 0 ? (value - centres[row]) / scales[row] : 0;
  }

  [[nodiscard]] double unscaled(std::int64_t row, double value) const {
    return is_used() ? centres[row] + scales[row] * value : value;
  }
};

/// The mean binary exponent of each row's values; 0 for a row without any.
std::vector<double> row_sizes(const Job& job);

/// `none` unless the table has no time axis, and its rows seem to be in different units.
RowTreatment row_treatment_for(const Job& job, bool may_centre);

/// Each row's centre and scale come from its own known cells, in columns whose scale is not 0.
RowScaling row_scaling_of(const Job& job, RowTreatment treatment,
                          const std::vector<double>& column_scales);

}  // namespace gapless
