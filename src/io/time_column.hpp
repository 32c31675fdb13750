// From a file's labels to times. `time_rows.hpp` goes on from times to rows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"
#include "table/repeated_hours.hpp"
#include "table/time_notation.hpp"

namespace gapless {

/// As `TimeNotation::guess`, for views into `input`, and settled. Throws if its dates stay in
/// doubt.
std::optional<TimeNotation> guess_notation(const Input& input, std::span<const TimeLabel> labels,
                                           bool numbers_are_times, const TimeOptions& options,
                                           std::vector<std::string>& warnings,
                                           std::optional<char> decimal_mark = {});

/// Throws for a label that is no time.
std::vector<double> parse_times(const Context& context, const Input& input,
                                const TimeNotation& notation, std::span<const TimeLabel> labels);

/// The lines that belong to the second pass of a repeated hour, with their true times. Without a
/// zone, such an hour is an error unless `merges_duplicates`. `label_of` takes a line's number.
std::vector<RepeatedHours::Line> settle_hours(const Input& input, RepeatedHours& hours,
                                              const TimeNotation::LabelAt& label_of,
                                              bool merges_duplicates,
                                              std::vector<std::string>& warnings);

/// The true times of a table that has one line for each.
std::vector<double> times_of_lines(const Context& context, const Input& input,
                                   const TimeNotation& notation, std::span<const TimeLabel> labels,
                                   bool merges_duplicates, std::vector<std::string>& warnings);

}  // namespace gapless
