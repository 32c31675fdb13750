// What hidden cells decide of a solver besides its rank and ridge. Each function takes the best
// candidate so far, and leaves the trials set to the solver of the one that it returns.
#pragma once

#include "complete/als_search.hpp"

namespace gapless {

/// Whether least squares does clearly better than the stochastic descent that found `best`. Leaves
/// `search` set to the winner.
AlsCandidate try_least_squares(AlsTrials& trials, AlsSearch& search, AlsCandidate best);

/// The strength of the penalties of `srmf`.
AlsCandidate choose_smoothness(AlsTrials& trials, const AlsSearch& search, AlsCandidate best);

/// The number of parts, which stays 1 unless more are better.
AlsCandidate choose_part_count(AlsTrials& trials, const AlsSearch& search, AlsCandidate best);

/// Parts that nobody asked for: tried only where lines lie in clusters, and kept only for a large
/// gain.
AlsCandidate try_clusters(AlsTrials& trials, const AlsSearch& search, AlsCandidate best);

}  // namespace gapless
