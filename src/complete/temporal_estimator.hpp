// The engine's fills and spreads, read back into the table's rows, columns and units.
#pragma once

#include "complete/grid_map.hpp"
#include "complete/results.hpp"
#include "temporal/fit.hpp"

namespace gapless {

/// Sets the estimator of `fitted`, and its spreads if `fills` has any.
void adopt_fills(const Job& job, const GridMap& map, temporal::Fills fills, Fitted& fitted);

}  // namespace gapless
