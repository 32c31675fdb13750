#pragma once

#include <span>

#include "anomalies/normal.hpp"
#include "anomalies/samples.hpp"

namespace gapless::anomalies {

/// What a series does on its own: its centre, habit, spread and lowest value. `period` may be 0.
SeriesNormal learn_habit(const Samples& samples, std::span<const double> ticks,
                         std::int64_t period);

}  // namespace gapless::anomalies
