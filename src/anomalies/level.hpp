// The slow part of what habit and factors leave of a series.
#pragma once

#include <vector>

#include "anomalies/normal.hpp"

namespace gapless::anomalies {

/// The samples over which a level is the median. Events of up to half as many leave it alone.
constexpr std::int64_t level_window = 61;

/// Sets how far from its home and how fast the level may move.
void learn_level_limits(std::vector<double> medians, double noise, SeriesNormal& normal);

/// The running medians within those limits. On their own they follow any change that lasts, and
/// would pass an outage for normal.
std::vector<double> held_level(std::vector<double> medians, const SeriesNormal& normal);

}  // namespace gapless::anomalies
