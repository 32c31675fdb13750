// Statistics that a few events do not move.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gapless::anomalies {

/// What happens so often is usual.
constexpr int time_and_again = 5;

/// The upper one of two; 0 of no values.
double median(std::vector<double> values);

/// Of more than half of them.
bool is_mostly_zero(std::span<const double> values);

/// The size that values reach time and again: of 32 stretches, the fifth highest peak.
double usual_peak(std::span<const double> values);

/// The root mean square, in which no value counts as more than six times the usual peak.
double usual_spread(std::span<const double> values);

/// `value` within `reach`, falling to 0 at twice the reach: what is far too large explains nothing.
double reined(double value, double reach);

/// The median of the `window` values around each.
std::vector<double> running_median(std::span<const double> values, std::int64_t window);

}  // namespace gapless::anomalies
