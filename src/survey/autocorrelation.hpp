#pragma once

#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/profile.hpp"
#include "survey/step_grid.hpp"

namespace gapless {

/// By lag in steps, from 0 to three quarters of the steps that were looked at.
struct Autocorrelation {
  std::vector<double> values;  ///< 1 at lag 0; 0 where there is no pair.
  std::vector<double> pairs;   ///< Of known cells that lie so far apart.
};

/// Pooled over a sample of the series, and over their latest steps. Values count by their rank, so
/// that neither spikes nor units matter. Empty if no series varies.
Autocorrelation pooled_autocorrelation(const Context& context, const Table& table,
                                       const Profile& profile, const StepGrid& grid);

}  // namespace gapless
