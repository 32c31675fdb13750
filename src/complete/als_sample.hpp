// A tall table with short rows says far more of its columns than a rank and a ridge need, and each
// fit of it is slow. So the search runs on a sample of its rows.
#pragma once

#include <optional>

#include "complete/als_search.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// What the search chose on a sample, fitted to `trials`. Nothing if the table is not so tall.
std::optional<AlsCandidate> search_on_sample(AlsTrials& trials, const AlsSearch& search,
                                             const FillOptions& options);

}  // namespace gapless
