#pragma once

#include <cstdint>
#include <vector>

#include "temporal/habits.hpp"
#include "temporal/panel.hpp"

namespace gapless::temporal {

/// The steps of a window that are new; those before them are history.
struct NewSteps {
  std::int64_t first;
  std::int64_t end;
};

/// Series leave the level that a model saw: traffic grows, a link wakes up. For each that has, this
/// brings the window's history to the new level and measures the habits again on the window.
/// Returns which they are.
std::vector<bool> follow_drift(int threads, int period, NewSteps steps, Panel& window,
                               Habits& habits);

}  // namespace gapless::temporal
