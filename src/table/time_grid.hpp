// From the times of samples, in any order, to the rows of a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gapless/table.hpp"

namespace gapless {

struct TimeRows {
  TimeAxis axis;
  std::vector<std::int64_t> row_of_sample;
  /// For each row, a sample that is in it, or else the last one before it.
  std::vector<std::int64_t> sample_of_row;
};

/// One row for each distinct time.
TimeRows rows_for_times(std::span<const double> times, bool is_clock);

/// The rows that follow a gap too long to be an outage, such as that after a stray date in 1970.
/// It is measured in usual gaps, or in `step` where polls come in bursts that far apart.
std::vector<std::int64_t> rows_after_vast_gaps(const TimeAxis& axis, double step);

/// The step of which all gaps but the vast ones are multiples, if there is a plausible one.
std::optional<double> regular_step(const TimeAxis& axis);

/// Moves each sample to the nearest point of a grid, and adds the steps that have no sample,
/// except within vast gaps. The grid goes through `phase`, unless the times are whole steps apart
/// already. Nothing if that takes more than `most_rows`.
std::optional<TimeRows> rows_on_grid(const TimeRows& given, double step, double phase,
                                     std::int64_t most_rows);

}  // namespace gapless
