// Time zones from the system's files (RFC 8536). Nothing here touches the process's own zone.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gapless {

class TimeZone {
 public:
  /// A stretch of time in which the clocks are not changed.
  struct Era {
    double begin = 0;
    int offset = 0;  ///< Seconds east of Greenwich.
    std::string name;
  };

  /// The instants at which the clocks show one time. They differ in an hour that is repeated.
  struct Instants {
    double first = 0;
    double last = 0;
  };

  /// Such as "Europe/Paris", "UTC" or "+05:30". Throws if there is no such zone.
  static TimeZone named(const std::string& name);
  /// From the bytes of a zone file; nothing if they are damaged.
  static std::optional<TimeZone> from_bytes(std::string_view bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Era>& eras() const { return eras_; }
  [[nodiscard]] const Era& era_at(double time) const;
  [[nodiscard]] double wall_time(double time) const { return time + era_at(time).offset; }
  /// Nothing if the clocks skip that time.
  [[nodiscard]] std::optional<Instants> instants_of(double wall_time) const;

 private:
  std::string name_;
  std::vector<Era> eras_;  ///< In order; the first has always lasted.
};

/// Adds the eras that a rule such as "EST5EDT,M3.2.0,M11.1.0" gives after the last of `eras`, up to
/// the year 2200. False if the rule cannot be read.
bool extend_eras(std::string_view rule, std::vector<TimeZone::Era>& eras);

/// The offset that an abbreviation such as "CEST" stands for, if it stands for only one.
std::optional<int> offset_of_abbreviation(std::string_view name);

}  // namespace gapless
