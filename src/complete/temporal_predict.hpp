#pragma once

#include <cstdint>
#include <vector>

#include "complete/results.hpp"
#include "complete/temporal_part.hpp"

namespace gapless {

/// Fills the table's rows as further steps of the saved series. `match` gives the model's column
/// for each of the table's.
void apply_temporal(const Job& job, const TimeAxis& axis, const TemporalPart& part,
                    const std::vector<std::int64_t>& match, Fitted& fitted);

}  // namespace gapless
