// Dates and times as people write them. A timestamp remembers where each of its parts stood, so
// that another time can be spelled in just the same way.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gapless/files.hpp"

namespace gapless {

constexpr int seconds_per_day = 86400;
constexpr std::size_t longest_timestamp = 120;

constexpr std::array<std::string_view, 12> month_names = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> weekday_names = {
    "sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"};

struct Timestamp {
  enum Part : std::uint8_t {
    // The parts of the date in the order of the text; a `DateOrder` says which is which.
    date_first,
    date_second,
    date_third,
    ordinal,  ///< The "st" of "1st".
    weekday,
    hour,
    minute,
    second,
    fraction,
    meridiem,
    offset,
    zone_name,
    part_count
  };

  struct Place {
    std::uint8_t begin = 0;
    std::uint8_t size = 0;
  };

  [[nodiscard]] bool has(Part part) const { return places[part].size > 0; }
  [[nodiscard]] std::string_view operator[](Part part) const {
    return text.substr(places[part].begin, places[part].size);
  }
  [[nodiscard]] bool has_zone() const { return has(offset) || has(zone_name); }
  [[nodiscard]] bool has_short_year() const {
    return places[date_first].size != 4 && places[date_third].size != 4;
  }

  /// The order that holds for this timestamp in a column of `usual` ones.
  [[nodiscard]] DateOrder order_among(DateOrder usual) const;
  /// Seconds since 1970 on its own clock. Nothing if there is no such date, or its weekday is
  /// wrong.
  [[nodiscard]] std::optional<double> wall_time(DateOrder usual) const;

  std::string_view text;
  std::array<Place, part_count> places{};
  std::array<int, 3> date{1, 1, 1};
  DateOrder order = DateOrder::automatic;  ///< Unless the spelling shows it.
  bool names_month = false;
  int day_of_week = 0;
  int offset_seconds = 0;  ///< East of Greenwich.
  double time_of_day = 0;
};

std::optional<Timestamp> parse_timestamp(std::string_view text);
/// Digits alone, from 20240301 to 20240301123000.
std::optional<Timestamp> parse_compact_timestamp(std::string_view text);

/// What one timestamp cannot show of how a column is spelled, as "12/25 10:00" hides its padding.
struct TimestampHabits {
  void learn(const Timestamp& stamp);

  std::array<char, Timestamp::hour + 1> pads{'0', '0', '0', 0, 0, '0'};  ///< 0 for none.
  bool spells_months_out = false;
};

/// What a clock shows, and how it is set.
struct ClockReading {
  double wall_time = 0;
  int offset_seconds = 0;
  std::string_view zone_name;
};

/// Spells a time as `example` is spelled, with more detail if the time needs it.
std::string format_timestamp(const ClockReading& clock, const Timestamp& example, DateOrder usual,
                             const TimestampHabits& habits);
/// As "2024-03-01 12:30:00", in UTC.
std::string format_timestamp(double seconds);

}  // namespace gapless
