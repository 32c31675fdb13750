#pragma once

#include <cstddef>
#include <optional>

#include "table/time_notation.hpp"

namespace gapless {

/// Parses the times of many lines. Most share their hour with the line before, and then only their
/// minutes and seconds are read. Labels must outlive it.
class TimeReader {
 public:
  explicit TimeReader(const TimeNotation& notation) : notation_(notation) {}

  /// As `TimeNotation::parse`, but NaN in place of nothing.
  double operator()(const TimeLabel& label) {
    if (label.text != last_.text || label.time_of_day != last_.time_of_day || label.text.empty()) {
      time_ = read(label);
      last_ = label;
    }
    return time_;
  }

 private:
  /// Where ":30", ":30:15" or ":30:15.250" stands in a label.
  struct Minutes {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  double read(const TimeLabel& label);
  static std::optional<Minutes> find_minutes(std::string_view text);
  /// NaN if `text` has no such minutes.
  static double add_minutes(double hour, std::string_view text, Minutes minutes);

  const TimeNotation& notation_;
  TimeLabel last_;
  double time_ = 0;
  std::optional<Minutes> minutes_;  ///< In the last label.
  double hour_ = 0;
};

}  // namespace gapless
