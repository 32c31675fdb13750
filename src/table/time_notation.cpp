#include "table/time_notation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "table/numbers.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

// From 1973 to 2286. The ranges of two units never overlap.
constexpr double earliest_unix_time = 1e8;
constexpr double latest_unix_time = 1e10;
// The year 9999, beyond which no clock time can be spelled.
constexpr double last_clock_time = 2.5e11;

std::optional<double> parse_compact_date(std::string_view label) {
  if (label.size() != 8 || !(label.starts_with("19") || label.starts_with("20"))) {
    return std::nullopt;
  }
  const std::string spelled =
      fmt::format("{}-{}-{}", label.substr(0, 4), label.substr(4, 2), label.substr(6));
  const auto stamp = parse_timestamp(spelled);
  return stamp ? std::optional(stamp->seconds) : std::nullopt;
}

}  // namespace

std::optional<TimeNotation> TimeNotation::guess(std::size_t count, const LabelAt& label_at,
                                                bool numbers_are_times) {
  constexpr std::size_t most_samples = 200;
  std::size_t samples = 0;
  std::size_t stamps = 0;
  std::size_t zoned = 0;
  std::size_t compact_dates = 0;
  std::vector<double> numbers;
  for (std::size_t at = 0; at < count; at += count / most_samples + 1) {
    const std::string_view label = label_at(at);
    ++samples;
    if (const auto stamp = parse_timestamp(label)) {
      ++stamps;
      zoned += !stamp->style.zone.empty();
    } else if (const auto number = parse_number(label); number && std::isfinite(*number)) {
      numbers.push_back(*number);
      compact_dates += parse_compact_date(label).has_value();
    }
  }
  if (stamps > 0 && 2 * stamps >= samples) {
    return TimeNotation(2 * zoned > stamps ? Kind::zoned_timestamps : Kind::local_timestamps);
  }
  if (!numbers_are_times || 2 * numbers.size() <= samples) return std::nullopt;
  if (compact_dates == numbers.size()) return TimeNotation(Kind::compact_dates);
  std::sort(numbers.begin(), numbers.end());
  for (const double ticks : {1.0, 1e3, 1e6, 1e9}) {
    const double seconds = numbers[numbers.size() / 2] / ticks;
    if (seconds >= earliest_unix_time && seconds < latest_unix_time) {
      return TimeNotation(Kind::unix_time, ticks);
    }
  }
  return TimeNotation(Kind::steps);
}

std::optional<double> TimeNotation::parse(std::string_view label) const {
  if (kind_ == Kind::compact_dates) return parse_compact_date(label);
  if (kind_ == Kind::unix_time || kind_ == Kind::steps) {
    const auto number = parse_number(label);
    if (!number) return std::nullopt;
    const double time = *number / ticks_per_second_;
    const double limit = is_clock() ? last_clock_time : 0x1p63;
    return std::abs(time) < limit ? std::optional(time) : std::nullopt;
  }
  const auto stamp = parse_timestamp(label);
  if (!stamp || stamp->style.zone.empty() != (kind_ == Kind::local_timestamps)) return std::nullopt;
  return stamp->seconds;
}

std::string TimeNotation::format(double time, std::string_view example) const {
  std::string label;
  if (kind_ == Kind::steps) {
    append_exact(label, time == std::rint(time) ? time : round_to_digits(time, 12));
  } else if (kind_ == Kind::unix_time) {
    const double microseconds = std::rint(time * 1e6);
    append_exact(
        label, ticks_per_second_ >= 1e6 ? microseconds : microseconds / (1e6 / ticks_per_second_));
    if (ticks_per_second_ > 1e6) label += "000";
  } else if (kind_ == Kind::compact_dates) {
    label = format_timestamp(time, {.detail = TimestampStyle::Detail::day});
    std::erase(label, '-');
  } else {
    label = format_timestamp(time, parse_timestamp(example).value_or(Timestamp{}).style);
  }
  return label;
}

double round_to_digits(double value, int digits) {
  return parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

}  // namespace gapless
