#pragma once

#include <optional>
#include <string>

#include "gapless/network_files.hpp"
#include "values.hpp"

namespace gapless::cli {

/// The options whose meaning depends on how the trips tell the time.
struct TimeFlags {
  std::string start;
  std::optional<Span> slot;
  std::optional<Span> horizon;
  std::optional<Span> period;
  std::optional<Span> cost_unit;
};

/// Where times are plain numbers and --slot has a unit, each number is a slot of that length.
void set_times(const TimeFlags& flags, const TimeSpelling& spelling, RouteOptions& options);

}  // namespace gapless::cli
