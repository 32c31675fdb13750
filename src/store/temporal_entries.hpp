// The entries of a model file that hold the methods for time series.
#pragma once

#include "complete/temporal_part.hpp"
#include "store/entries.hpp"

namespace gapless {

void add_temporal(const TemporalPart& part, Archive& archive);
TemporalPart read_temporal(Entries& entries, int columns);

}  // namespace gapless
