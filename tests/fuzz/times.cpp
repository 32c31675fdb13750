// Times as people write them, and the files that describe time zones.
#include <ranges>

#include "fuzz/target.hpp"
#include "table/time_notation.hpp"

namespace gapless::fuzz {
namespace {

Seeds time_seeds() {
  return {contents("/usr/share/zoneinfo/Asia/Kolkata"),
          "TEST5EDT,M3.2.0,M11.1.0/1:30",
          "02024-03-01T12:30:00.250+02:00\n2024-03-01T12:35:00Z",
          "113/04/2024 1:30 PM\n3/4/2024 12:00 AM",
          "0Fri, 01 Mar 2024 12:30:00 GMT",
          "1March 1st, 2024 08:00\nNov 2, 2025 01:30",
          "001.03.24\n29.02.24",
          "020240301\n20240302",
          "01709296200000\n1709296260500",
          "00.5\n1e3"};
}

void read_zone(std::string_view bytes) {
  if (!bytes.starts_with("TZif")) {
    std::vector<TimeZone::Era> eras(1);
    extend_eras(bytes.substr(1), eras);
  } else if (const auto zone = TimeZone::from_bytes(bytes)) {
    for (const double time : {-1e10, 0.0, 1.7e9, 1e10})
      std::ignore = zone->instants_of(zone->wall_time(time));
  }
}

void read_times(std::string_view bytes) {
  if (bytes.starts_with('T')) return read_zone(bytes);
  const bool has_zone = take_choice(bytes) % 2 == 1;
  std::vector<std::string_view> labels;
  for (const auto line : std::views::split(bytes, '\n'))
    labels.emplace_back(line.begin(), line.end());
  std::optional<TimeNotation> notation = TimeNotation::guess(labels, true);
  if (!notation) return;
  notation->settle(labels.size(), [&](std::size_t at) { return TimeLabel(labels[at]); },
                   {.zone = has_zone ? "America/Toronto" : ""});
  for (const std::string_view label : labels) {
    const std::optional<double> time = notation->parse(label);
    std::ignore = time ? notation->format(*time + 86400, label) : notation->complaint(label);
  }
}

}  // namespace

std::vector<Target> time_targets() {
  return {{"time", time_seeds, read_times}};
}

}  // namespace gapless::fuzz
