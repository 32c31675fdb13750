// From the times of a file to the rows of its table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/input.hpp"
#include "io/reading.hpp"
#include "table/time_notation.hpp"

namespace gapless {

struct TimeColumn {
  std::span<const double> times;   ///< In any order.
  TimeNotation::LabelAt label_of;  ///< Of each time, as views into the input. Called once a row.
  TimeNotation notation;
  std::int64_t series = 0;
  std::optional<double> step;
  bool adds_skipped_steps = false;  ///< Even without `step`, if the times keep a schedule.
  /// The sorted times of a few series, where each series may have its own.
  std::span<const std::vector<double>> polls_of_series;
  std::int64_t samples = 0;  ///< Of all series together, where there are such polls.
};

/// Gives the table of `reading` its time axis and row labels. Returns the row of each time.
std::vector<std::int64_t> arrange_rows(const Input& input, const TimeColumn& column,
                                       Reading& reading);

/// For the message about two values for one cell, if summer time may be the cause. Else empty.
std::string summer_time_remedy(const Reading& reading, std::int64_t row);

}  // namespace gapless
