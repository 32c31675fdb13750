// One ridge cannot suit both noisy series and clean ones. Where series are in different units
// anyway, each can be measured in its own errors, so that the noisy ones do not drown the others.
#pragma once

#include "complete/als_search.hpp"

namespace gapless {

/// Rescales `frame` and searches again for as long as that beats `best`, which comes from `trials`.
/// Does nothing unless the table has no time axis, and its rows or columns differ vastly in size.
AlsCandidate balance_noise(Frame& frame, AlsTrials& trials, const AlsSearch& search,
                           AlsCandidate best);

}  // namespace gapless
