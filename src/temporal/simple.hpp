// Estimates that need one series alone.
#pragma once

#include <span>
#include <vector>

namespace gapless::temporal {

/// Fills holes by straight lines, and with the nearest value at the ends. Uses `otherwise` if
/// nothing is known.
void interpolate(std::span<float> series, float otherwise);

/// Fills holes with a profile that repeats, plus a straight line through the departures from it.
void interpolate_about(std::span<float> series, std::span<const float> profile);

/// The median of each slot of the period; a slot that is never known is interpolated.
std::vector<float> median_profile(std::span<const float> series, int period, float otherwise);

/// The mean of each slot and those near it, drawn toward zero where few are known.
std::vector<float> smooth_profile(std::span<const float> series, int period);

/// Reorders `values`, which must not be empty.
float median_of(std::span<float> values);

}  // namespace gapless::temporal
