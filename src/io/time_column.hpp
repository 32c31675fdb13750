#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/input.hpp"
#include "io/reading.hpp"
#include "table/time_notation.hpp"

namespace gapless {

struct TimeColumn {
  std::span<const std::string_view> labels;  ///< Views into the input, in any order.
  TimeNotation notation;
  std::int64_t series = 0;
  std::optional<double> step;
  bool adds_skipped_steps = false;  ///< Even without `step`, if the times are regular.
};

/// As `TimeNotation::guess`, for views into `input`.
std::optional<TimeNotation> guess_notation(const Input& input,
                                           std::span<const std::string_view> labels,
                                           bool numbers_are_times);

/// Gives the table of `reading` its time axis and row labels. Returns the row of each label.
std::vector<std::int64_t> arrange_rows(const Context& context, const Input& input,
                                       const TimeColumn& column, Reading& reading);

/// The complaint about a label that should be a time.
std::string unknown_time(std::string_view label);

}  // namespace gapless
