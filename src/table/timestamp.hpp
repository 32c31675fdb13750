// Dates and times that begin with the year, as in ISO 8601.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gapless {

/// How a timestamp is spelled. The defaults give "2024-03-01 12:30:00".
struct TimestampStyle {
  enum class Detail { month, day, minute, second };

  char date_separator = '-';
  char time_separator = ' ';
  Detail detail = Detail::second;
  int decimals = 0;
  std::string_view zone;  ///< As written, such as "Z" or "+02:00"; empty if there is none.
  int zone_seconds = 0;   ///< East of Greenwich.
};

struct Timestamp {
  double seconds = 0;  ///< Since 1970. A time without a zone counts as UTC.
  TimestampStyle style;
};

std::optional<Timestamp> parse_timestamp(std::string_view text);

/// Uses more detail than `style` has if the time needs it.
std::string format_timestamp(double seconds, const TimestampStyle& style);

}  // namespace gapless
