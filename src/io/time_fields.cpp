#include "io/time_fields.hpp"

#include <algorithm>

#include "io/column_names.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

bool names_time_of_day(std::string_view name) {
  const std::string word = plain_name(name);
  return word.ends_with("time") || is_one_of(word, {"timeofday", "timeutc", "clock", "hour", "zeit",
                                                    "uhrzeit", "heure", "hora"});
}

bool are_halves(const CsvFile& file, std::size_t date, std::size_t clock) {
  const std::vector<std::string_view>& dates = file.sample(date);
  const std::vector<std::string_view>& clocks = file.sample(clock);
  const std::string word = plain_name(file.names()[clock]);
  const bool is_adjacent = clock == date + 1;
  const auto dates_repeat = [&] { return std::ranges::adjacent_find(dates) != dates.end(); };
  // Beside daily values, a time of day may well be one of them, as that of the peak is.
  if (word != "time" && !((names_time_of_day(word) || is_adjacent) && dates_repeat())) return false;
  constexpr std::size_t most_samples = 20;
  const std::size_t samples = std::min({dates.size(), clocks.size(), most_samples});
  std::size_t fitting = 0;
  for (std::size_t at = 0; at < samples; ++at) {
    const bool is_hour = word == "hour" && std::ranges::all_of(clocks[at], is_digit);
    fitting += are_date_and_clock(dates[at], std::string(clocks[at]) + (is_hour ? ":00" : ""));
  }
  return 2 * fitting > samples;
}

}  // namespace

bool are_date_and_clock(std::string_view date, std::string_view clock) {
  const std::string joined = TimeLabel(date, clock).joined();
  const auto stamp = parse_timestamp(joined);
  return stamp && stamp->places[Timestamp::hour].begin == date.size() + 1 &&
         (clock.find(':') != std::string_view::npos || stamp->has(Timestamp::meridiem));
}

TimeFields time_fields_at(const CsvFile& file, std::size_t column) {
  for (std::size_t other = 0; other < file.width(); ++other) {
    if (are_halves(file, column, other)) return {column, other};
    const bool may_be_date = other == 0 || plain_name(file.names()[other]).ends_with("date") ||
                             names_time(file.names()[other]);
    if (may_be_date && are_halves(file, other, column)) return {other, column};
  }
  return {column};
}

}  // namespace gapless
