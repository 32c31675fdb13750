// The schedule behind polls that each come a little early or late.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace gapless {

/// The round number of seconds, up to a day, at which the series were meant to be polled. Each has
/// its times in order. Nothing if they keep no schedule.
std::optional<double> polling_step(std::span<const std::vector<double>> polls_of_series);

/// Where in the step the times gather, from -step / 2 to step / 2; 0 if they gather nowhere.
double polling_phase(std::span<const double> times, double step);

}  // namespace gapless
