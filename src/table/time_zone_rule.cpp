// A zone file lists the changes of the past, and ends with a POSIX rule for those to come.
#include <algorithm>
#include <chrono>

#include "table/text.hpp"
#include "table/time_zone.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

/// Such as "the second Sunday of March, at 02:00".
struct YearlyChange {
  [[nodiscard]] double wall_time(int year) const {
    const auto in_month = std::chrono::year(year) / std::chrono::month(month);
    const std::chrono::weekday day(weekday);
    const auto date = week == 5 ? std::chrono::sys_days(in_month / day[std::chrono::last])
                                : std::chrono::sys_days(in_month / day[week]);
    return static_cast<double>(date.time_since_epoch().count()) * seconds_per_day + time_of_day;
  }

  int month = 1;
  int week = 1;  ///< 5 is the last.
  int weekday = 0;
  int time_of_day = 2 * 3600;
};

struct RuleScanner {
  bool take(char letter) {
    const bool is_there = rest.starts_with(letter);
    rest.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  int number(int least, int most) {
    int value = 0;
    failed |= rest.empty() || !is_digit(rest.front());
    for (; value <= most && !rest.empty() && is_digit(rest.front()); rest.remove_prefix(1)) {
      value = 10 * value + (rest.front() - '0');
    }
    failed |= value < least || value > most;
    return value;
  }

  std::string name() {
    const bool is_quoted = take('<');
    std::string text(rest.substr(0, rest.find_first_of(is_quoted ? ">" : "+-,0123456789")));
    rest.remove_prefix(text.size());
    failed |= is_quoted && !take('>');
    return text;
  }

  int seconds(int most_hours) {
    const int sign = !take('+') && take('-') ? -1 : 1;
    int total = 3600 * number(0, most_hours);
    if (take(':')) total += 60 * number(0, 59);
    if (take(':')) total += number(0, 59);
    return sign * total;
  }

  YearlyChange change() {
    YearlyChange found;
    failed |= !take(',') || !take('M');
    found.month = number(1, 12);
    failed |= !take('.');
    found.week = number(1, 5);
    failed |= !take('.');
    found.weekday = number(0, 6);
    if (take('/')) found.time_of_day = seconds(167);
    return found;
  }

  std::string_view rest;
  bool failed = false;
};

}  // namespace

bool extend_eras(std::string_view rule, std::vector<TimeZone::Era>& eras) {
  // Without changes by month, the last era lasts.
  if (rule.find(",M") == std::string_view::npos) return true;
  RuleScanner scanner{rule};
  TimeZone::Era winter{.name = scanner.name()};
  winter.offset = -scanner.seconds(22);
  TimeZone::Era summer{.name = scanner.name()};
  summer.offset = scanner.rest.starts_with(',') ? winter.offset + 3600 : -scanner.seconds(22);
  const YearlyChange forward = scanner.change();
  const YearlyChange back = scanner.change();
  if (scanner.failed || !scanner.rest.empty()) return false;
  for (int year = 1970; year <= 2200; ++year) {
    summer.begin = forward.wall_time(year) - winter.offset;
    winter.begin = back.wall_time(year) - summer.offset;
    const bool is_northern = summer.begin < winter.begin;
    for (const auto* era : {is_northern ? &summer : &winter, is_northern ? &winter : &summer}) {
      if (era->begin > eras.back().begin) eras.push_back(*era);
    }
  }
  return true;
}

}  // namespace gapless
