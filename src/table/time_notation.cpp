#include "table/time_notation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "table/grouped_numbers.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

// The year 9999, beyond which no clock time can be spelled.
constexpr double last_clock_time = 2.5e11;

}  // namespace

std::string TimeLabel::joined() const {
  std::string whole(text);
  return time_of_day.empty() ? whole : whole.append(" ").append(time_of_day);
}

TimeLabel split_time_label(std::string_view label) {
  const auto stamp = parse_timestamp(label);
  if (!stamp || !stamp->has(Timestamp::hour)) return label;
  const std::size_t hour = stamp->places[Timestamp::hour].begin;
  return {trim(label.substr(0, hour)), label.substr(hour)};
}

std::optional<Timestamp> TimeNotation::stamp_of(std::string_view text) const {
  return kind_ == Kind::compact ? parse_compact_timestamp(text) : parse_timestamp(text);
}

std::optional<double> TimeNotation::instant_of(const Timestamp& stamp) const {
  const auto wall = stamp.wall_time(order_);
  if (!wall) return std::nullopt;
  if (stamp.has(Timestamp::offset)) return *wall - stamp.offset_seconds;
  const std::string_view name = stamp[Timestamp::zone_name];
  // A column of dates alone counts days, however long they are.
  if (name.empty() && (!zone_ || (!has_time_of_day_ && kind_ != Kind::unix_time))) return wall;
  if (const auto both = zone_ ? zone_->instants_of(*wall) : std::nullopt) {
    if (name.empty() || zone_->era_at(both->first).name == name) return both->first;
    if (zone_->era_at(both->last).name == name) return both->last;
  }
  const auto offset = offset_of_abbreviation(name);
  return offset ? std::optional(*wall - *offset) : std::nullopt;
}

std::optional<double> TimeNotation::parse_joined(std::string_view text) const {
  if (is_number()) {
    const auto number = parse_grouped(text, decimal_mark_);
    if (!number) return std::nullopt;
    const double time = *number / ticks_per_second_;
    const double limit = is_clock() ? last_clock_time : 0x1p63;
    return std::abs(time) < limit ? std::optional(time) : std::nullopt;
  }
  const auto stamp = stamp_of(text);
  if (!stamp || stamp->has_zone() != (kind_ == Kind::zoned)) return std::nullopt;
  return instant_of(*stamp);
}

std::optional<double> TimeNotation::parse(const TimeLabel& label) const {
  if (label.time_of_day.empty()) return parse_joined(label.text);
  std::array<char, longest_timestamp> text;
  if (label.text.size() + label.time_of_day.size() >= text.size()) return std::nullopt;
  char* end = std::ranges::copy(label.text, text.data()).out;
  *end++ = ' ';
  return parse_joined({text.data(), std::ranges::copy(label.time_of_day, end).out});
}

std::optional<double> TimeNotation::parse_any(const TimeLabel& label) const {
  if (const auto time = parse(label); time || !is_clock()) return time;
  const std::string text = label.joined();
  const auto stamp = parse_timestamp(text);
  // Among times with offsets, one without could be meant in any of them.
  if (!stamp || (kind_ == Kind::zoned && !stamp->has_zone() && !zone_)) return std::nullopt;
  // Nor is it known how the clock of times without offsets is set.
  if (is_local() && stamp->has_zone() && !zone_ && stamp->wall_time(order_) != instant_of(*stamp)) {
    return std::nullopt;
  }
  return instant_of(*stamp);
}

ClockReading TimeNotation::clock_at(double time, const Timestamp& example) const {
  const double own_time = instant_of(example).value_or(0);
  const auto own_offset =
      static_cast<int>(std::lround(example.wall_time(order_).value_or(own_time) - own_time));
  // "Z" stays UTC, even where the zone's winter time is.
  const bool is_utc = is_one_of(example[Timestamp::zone_name], {"Z", "z", "UTC"});
  if (!zone_ || !has_time_of_day_ || is_utc || zone_->era_at(own_time).offset != own_offset) {
    return {time + own_offset, own_offset, example[Timestamp::zone_name]};
  }
  const TimeZone::Era& era = zone_->era_at(time);
  const bool is_named_by_zone = example[Timestamp::zone_name] == zone_->era_at(own_time).name;
  if (!is_named_by_zone && example.has_zone() && !example.has(Timestamp::offset)) {
    return {time + own_offset, own_offset, example[Timestamp::zone_name]};
  }
  return {time + era.offset, era.offset,
          is_named_by_zone ? std::string_view(era.name) : example[Timestamp::zone_name]};
}

int TimeNotation::offset_at(double time, std::string_view example) const {
  if (zone_ && (has_time_of_day_ || kind_ == Kind::unix_time)) return zone_->era_at(time).offset;
  const auto stamp = kind_ == Kind::zoned ? parse_timestamp(example) : std::nullopt;
  return stamp ? clock_at(time, *stamp).offset_seconds : 0;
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
  } else if (const auto stamp = stamp_of(example); stamp && instant_of(*stamp)) {
    label = format_timestamp(clock_at(time, *stamp), *stamp, order_, habits_);
  } else {
    label = format_timestamp(time);
  }
  if (decimal_mark_ == ',') std::ranges::replace(label, '.', ',');
  return label;
}

double round_to_digits(double value, int digits) {
  return parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

}  // namespace gapless
