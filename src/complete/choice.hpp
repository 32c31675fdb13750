#pragma once

#include "complete/model_parts.hpp"
#include "complete/results.hpp"

namespace gapless {

/// Tries the methods that the options allow on hidden cells, fits the best to all known cells, and
/// calibrates its intervals.
void choose_and_fit(const Job& job, const FillOptions& options, Fitted& fitted,
                    Model::Parts& model);

}  // namespace gapless
