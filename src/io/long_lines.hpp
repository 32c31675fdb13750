// The passes over the lines of a long table. No text is kept for a line: polls that drift by
// milliseconds have as many labels as lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/long_csv.hpp"
#include "io/spooled_array.hpp"
#include "table/time_notation.hpp"

namespace gapless {

/// When each line was measured.
struct LineTimes {
  static constexpr std::int64_t line_bytes = 12;

  TimeNotation notation;
  SpooledArray<double> times;
  SpooledArray<std::uint32_t> starts;  ///< Of the lines, within their chunks.
};

/// The time in the fields of a line.
inline TimeLabel time_label_in(std::span<const std::string_view> fields, const LongRoles& roles) {
  return {bare(fields[roles.row]),
          roles.time_of_day ? bare(fields[*roles.time_of_day]) : std::string_view()};
}

/// From lines all over the file.
TimeNotation guess_long_notation(const LongLayout& layout, const TimeOptions& options,
                                 std::vector<std::string>& warnings);

/// Gives `layout` its entries and groups. Without `times`, returns the labels of the rows; with
/// them, the entries have no rows yet.
std::vector<std::string> parse_long_lines(const Context& context, LongLayout& layout,
                                          LineTimes* times, const Allowance& allowance);

/// Gives `reading` its time axis, and the entries their rows. The times of an hour that came twice
/// are set right.
void place_in_time(const Context& context, LongLayout& layout, LineTimes& lines,
                   const ReadOptions& options, const Allowance& allowance, Reading& reading);

}  // namespace gapless
