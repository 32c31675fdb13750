// Finding the notation of a column, and saying why a label does not fit it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#include "table/date_order.hpp"
#include "table/grouped_numbers.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"
#include "table/time_notation.hpp"

namespace gapless {
namespace {

// From 1973 to 2286. The ranges of two units never overlap.
constexpr double earliest_unix_time = 1e8;
constexpr double latest_unix_time = 1e10;

bool exists_in_some_order(const Timestamp& stamp) {
  return stamp.wall_time(DateOrder::day_month_year) || stamp.wall_time(DateOrder::month_day_year) ||
         stamp.wall_time(DateOrder::year_month_day);
}

/// "1/1/24" is as likely the port of a switch, and "10.2.11" a version.
bool may_be_an_id(const Timestamp& stamp) {
  return stamp.has_short_year() && !stamp.has(Timestamp::hour) && !stamp.names_month &&
         stamp.text.size() < 8;
}

std::string reading_in(DateOrder order, const Timestamp& stamp) {
  const std::string date = format_timestamp(stamp.wall_time(order).value_or(0)).substr(0, 10);
  return fmt::format("{} (--date-order {})", date, option_value(order));
}

}  // namespace

std::optional<TimeNotation> TimeNotation::guess(std::size_t count, const LabelAt& label_at,
                                                bool numbers_are_times,
                                                std::optional<char> decimal_mark) {
  constexpr std::size_t most_samples = 200;
  std::size_t samples = 0;
  std::size_t stamps = 0;
  std::size_t zoned = 0;
  std::size_t compact = 0;
  std::vector<double> numbers;
  for (std::size_t at = 0; at < count; at += count / most_samples + 1) {
    const std::string label = label_at(at).joined();
    ++samples;
    if (const auto stamp = parse_timestamp(label)) {
      if (!exists_in_some_order(*stamp) || (!numbers_are_times && may_be_an_id(*stamp))) continue;
      ++stamps;
      zoned += stamp->has_zone();
    } else if (const auto number = parse_grouped(label, decimal_mark);
               number && std::isfinite(*number)) {
      numbers.push_back(*number);
      const auto digits = parse_compact_timestamp(label);
      compact += digits && exists_in_some_order(*digits);
    }
  }
  if (stamps > 0 && 2 * stamps >= samples) {
    return TimeNotation(2 * zoned > stamps ? Kind::zoned : Kind::local);
  }
  if (!numbers_are_times || 2 * numbers.size() <= samples) return std::nullopt;
  // One mistyped date must not turn the others into Unix time.
  if (10 * compact >= 9 * numbers.size()) return TimeNotation(Kind::compact);
  std::sort(numbers.begin(), numbers.end());
  for (const double ticks : {1.0, 1e3, 1e6, 1e9}) {
    const double seconds = numbers[numbers.size() / 2] / ticks;
    if (seconds >= earliest_unix_time && seconds < latest_unix_time) {
      return TimeNotation(Kind::unix_time, ticks, decimal_mark);
    }
  }
  return TimeNotation(Kind::steps, 1, decimal_mark);
}

std::optional<TimeNotation::Doubt> TimeNotation::settle(std::size_t count, const LabelAt& label_at,
                                                        const TimeOptions& options) {
  if (!options.zone.empty()) zone_ = std::make_shared<TimeZone>(TimeZone::named(options.zone));
  order_ = options.date_order;
  if (is_number()) return std::nullopt;

  // Pairs of neighbours from all over the column, so that some show the step.
  constexpr std::size_t most_pairs = 1 << 15;
  const std::size_t stride = std::max<std::size_t>(2, count / most_pairs | 1U);
  std::deque<std::string> texts;
  std::vector<Timestamp> stamps;
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < count; at += at % stride == 0 ? 1 : stride - 1) {
    const std::string text = label_at(at).joined();
    auto stamp = stamp_of(text);
    if (!stamp) continue;
    habits_.learn(*stamp);
    has_time_of_day_ |= stamp->has(Timestamp::hour);
    if (order_ != DateOrder::automatic || stamp->order != DateOrder::automatic) continue;
    stamp->text = texts.emplace_back(text);
    stamps.push_back(*stamp);
    places.push_back(at);
  }
  if (stamps.empty()) return std::nullopt;
  const DateOrderFinding found = find_date_order(stamps);
  order_ = found.order;
  const Timestamp& witness = stamps[found.witness];
  if (!found.is_in_doubt && (found.reason.empty() || witness.names_month)) return std::nullopt;
  const std::string taken = reading_in(order_, witness);
  const std::string other = reading_in(found.other, witness);
  return Doubt{
      places[found.witness],
      found.is_in_doubt
          ? fmt::format("{} may be {} or {}, and no other date settles it; give the option",
                        excerpt(witness.text), taken, other)
          : fmt::format("{} is read as {}, since {}; it could also be {}", excerpt(witness.text),
                        taken, found.reason, other),
      found.is_in_doubt, order_};
}

std::string TimeNotation::description() const {
  if (kind_ == Kind::steps) return "step numbers";
  if (kind_ == Kind::unix_time) {
    constexpr std::array units = {"", "milli", "micro", "nano"};
    return fmt::format("Unix time in {}seconds",
                       units[std::lround(std::log10(ticks_per_second_)) / 3]);
  }
  std::string text = has_time_of_day_ ? "dates and times" : "dates";
  if (order_ == DateOrder::day_month_year) text += ", day first";
  if (order_ == DateOrder::month_day_year) text += ", month first";
  if (!is_local()) return kind_ == Kind::zoned ? text + ", each with its zone" : text;
  return text + (zone_ ? ", in " + zone_->name() : ", taken as UTC");
}

std::string TimeNotation::complaint(const TimeLabel& label) const {
  const std::string text = label.joined();
  const auto stamp = stamp_of(text);
  if (!stamp || is_number()) return unknown_time(text);
  const auto about = [&](const std::string& cause) { return excerpt(text) + " " + cause; };
  if (!exists_in_some_order(*stamp)) {
    return about(stamp->has(Timestamp::weekday) ? "is no date with that weekday; correct it"
                                                : "is no date of the calendar; correct it");
  }
  if (stamp->order_among(order_) == DateOrder::automatic) {
    return about("may have the day or the month first; give --date-order dmy or mdy");
  }
  if (!stamp->wall_time(order_)) {
    return about(fmt::format(
        "is no date in the order {}, in which the others are read; write all dates alike, or give "
        "another --date-order",
        option_value(order_)));
  }
  if (stamp->has_zone() != (kind_ == Kind::zoned)) {
    return about("differs from the other times; write them with a zone on all or none");
  }
  if (stamp->has_zone()) {
    return about("is in a zone that its abbreviation does not settle; name it with --timezone");
  }
  return about("does not exist in the zone of --timezone, whose clocks skip it; check the zone");
}

std::string unknown_time(std::string_view label) {
  return fmt::format(
      "{} cannot be read as a time; write all times alike, as numbers or as dates with their "
      "year, such as 2024-03-01 12:30:00",
      excerpt(label));
}

}  // namespace gapless
