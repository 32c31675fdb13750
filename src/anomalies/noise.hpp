#pragma once

#include <vector>

#include "anomalies/normal.hpp"

namespace gapless::anomalies {

/// What the one blip of a flat series scores: too little to be listed unless it lasts.
constexpr double lone_blip = 5;

/// Sets the noise, its growth and its memory from how far `values` miss the expected ones. Returns
/// its size over the whole series.
double learn_noise(std::vector<double> misses, const std::vector<double>& values, bool has_level,
                   SeriesNormal& normal);

}  // namespace gapless::anomalies
