#include "table/timestamp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "table/text.hpp"

namespace gapless {
namespace {

namespace chrono = std::chrono;
using Detail = TimestampStyle::Detail;

/// Takes the parts of a timestamp from the left, and remembers if one was not there.
struct Parts {
  /// The next letter if it is one of `letters`, else 0.
  char take(std::string_view letters) {
    if (rest.empty() || letters.find(rest.front()) == std::string_view::npos) return 0;
    const char letter = rest.front();
    rest.remove_prefix(1);
    return letter;
  }

  [[nodiscard]] bool at_digit() const { return !rest.empty() && is_digit(rest.front()); }

  int number(int fewest_digits, int most_digits, int largest) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits) {
      value = value * 10 + (rest.front() - '0');
      rest.remove_prefix(1);
    }
    failed |= digits < fewest_digits || value > largest;
    return value;
  }

  std::string_view rest;
  bool failed = false;
};

double take_date(Parts& parts, TimestampStyle& style) {
  const int year = parts.number(4, 4, 9999);
  style.date_separator = parts.take("-/.");
  const int month = parts.number(1, 2, 12);
  int day = 1;
  if (parts.take({&style.date_separator, 1})) {
    style.detail = Detail::day;
    day = parts.number(1, 2, 31);
  } else {
    // So little text could as well be a decimal or a part number.
    style.detail = Detail::month;
    parts.failed |=
        style.date_separator != '-' || year < 1800 || year > 2200 || !parts.rest.empty();
  }
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  parts.failed |= style.date_separator == 0 || !date.ok();
  return parts.failed ? 0 : 86400.0 * chrono::sys_days(date).time_since_epoch().count();
}

double take_time_of_day(Parts& parts, TimestampStyle& style) {
  style.detail = Detail::minute;
  double seconds = 3600 * parts.number(1, 2, 24);
  parts.failed |= !parts.take(":");
  seconds += 60 * parts.number(2, 2, 59);
  if (!parts.take(":")) return seconds;
  style.detail = Detail::second;
  seconds += parts.number(2, 2, 60);
  if (!parts.take(".,")) return seconds;
  const std::size_t before = parts.rest.size();
  const int fraction = parts.number(1, 9, 999'999'999);
  style.decimals = static_cast<int>(before - parts.rest.size());
  return seconds + fraction / std::pow(10.0, style.decimals);
}

void take_zone(Parts& parts, TimestampStyle& style) {
  style.zone = parts.rest;
  parts.take(" ");
  if (const char sign = parts.take("+-")) {
    int seconds = 3600 * parts.number(2, 2, 23);
    if (parts.take(":") || parts.at_digit()) seconds += 60 * parts.number(2, 2, 59);
    style.zone_seconds = sign == '-' ? -seconds : seconds;
    parts.take(" ");
  }
  if (is_one_of(parts.rest, {"Z", "z", "UTC", "GMT"})) parts.rest = {};
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  Parts parts{text};
  Timestamp stamp;
  stamp.seconds = take_date(parts, stamp.style);
  if (const char separator = parts.take("T t_")) {
    stamp.style.time_separator = separator;
    stamp.seconds += take_time_of_day(parts, stamp.style);
    take_zone(parts, stamp.style);
    stamp.seconds -= stamp.style.zone_seconds;
  }
  if (parts.failed || !parts.rest.empty()) return std::nullopt;
  return stamp;
}

std::string format_timestamp(double seconds, const TimestampStyle& style) {
  const chrono::sys_time<chrono::microseconds> local{
      chrono::microseconds(std::llround((seconds + style.zone_seconds) * 1e6))};
  const auto midnight = chrono::floor<chrono::days>(local);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss time(local - midnight);

  std::string fraction = fmt::format("{:06}", time.subseconds().count());
  fraction.resize(std::max<std::size_t>(style.decimals, fraction.find_last_not_of('0') + 1), '0');
  Detail detail = style.detail;
  if (date.day() != chrono::day(1)) detail = std::max(detail, Detail::day);
  if (local != midnight) detail = std::max(detail, Detail::minute);
  if (time.seconds().count() != 0 || !fraction.empty()) detail = Detail::second;

  std::string text = fmt::format("{:04}{}{:02}", static_cast<int>(date.year()),
                                 style.date_separator, static_cast<unsigned>(date.month()));
  if (detail >= Detail::day) {
    text += fmt::format("{}{:02}", style.date_separator, static_cast<unsigned>(date.day()));
  }
  if (detail >= Detail::minute) {
    text += fmt::format("{}{:02}:{:02}", style.time_separator, time.hours().count(),
                        time.minutes().count());
  }
  if (detail == Detail::second) text += fmt::format(":{:02}", time.seconds().count());
  if (!fraction.empty()) text += '.' + fraction;
  return text.append(style.zone);
}

}  // namespace gapless
