#pragma once

#include <span>

#include "anomalies/normal.hpp"
#include "anomalies/samples.hpp"

namespace gapless::anomalies {

struct Timing {
  std::int64_t period = 0;  ///< 0 for none.
  bool is_day = false;      ///< Then a series may follow the week instead.
  bool has_time = false;
};

/// What a series does on its own: its centre, habit, spread and lowest value.
SeriesNormal own_normal(const Samples& samples, std::span<const double> ticks, Timing timing);

}  // namespace gapless::anomalies
