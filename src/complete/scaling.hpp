#pragma once

#include <vector>

#include "survey/profile.hpp"

namespace gapless {

/// The solver sees (value - centre) / scale, which is of order 1. A column of scale 0 is kept from
/// it, and estimated by its centre: a constant, or NaN if nothing is known of the column.
struct Scaling {
  std::vector<double> centres;
  std::vector<double> scales;
};

/// One scale for all columns, unless they differ widely. Without `centred`, the centres are 0, so
/// that a table of low rank keeps its rank.
Scaling scaling_of(const Profile& profile, bool centred);

}  // namespace gapless
