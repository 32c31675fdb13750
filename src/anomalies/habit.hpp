// What a series does at each place in its period.
#pragma once

#include <span>

#include "anomalies/samples.hpp"

namespace gapless::anomalies {

/// The steps from the first sample to the last.
double span_of(const Samples& samples, std::span<const double> ticks);

/// The running median over a period, of values that are spread over `span` steps.
std::vector<double> trend_of(std::span<const double> values, std::int64_t period, double span);

/// Empty unless the samples span two and a half periods. `cycle` is the shortest one within the
/// period, and sets how much is smoothed.
std::vector<double> habit_of(const Samples& samples, std::span<const double> ticks,
                             std::int64_t period, std::int64_t cycle);

}  // namespace gapless::anomalies
