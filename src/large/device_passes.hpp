// The passes of one low-rank model over a table that stays in a device's memory.
#pragma once

#include "large/device_cells.hpp"
#include "large/factor_fills.hpp"

namespace gapless {

/// As `facts_of`. Only a table with a value outside `ranges` is read by the host, to be screened.
Facts survey_on_device(const LargeJob& job, const DeviceCells& cells,
                       const PlausibleRanges& ranges);

/// As `fit_factors`, from a scaled copy beside the table.
LargeFactors fit_on_device(const FactorJob& work, const DeviceCells& cells);

/// Overwrites the holes.
void fill_on_device(const FactorFills& fills, const DeviceCells& cells);

}  // namespace gapless
