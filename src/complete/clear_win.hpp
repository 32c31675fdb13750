#pragma once

#include "complete/calibration.hpp"
#include "complete/scoring.hpp"

namespace gapless {

/// Whether the estimates of `checked` have a lower loss than those of `rival`, by more than the
/// luck of the draw explains. `trials` hid the checked cells of a table with time, among others.
bool wins_clearly(const Job& job, const Trials& trials, const CheckedCells& checked,
                  const TrialEstimates& rival);

}  // namespace gapless
