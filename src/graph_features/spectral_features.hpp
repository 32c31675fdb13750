#pragma once

#include <span>

#include "graph_features/graph_job.hpp"

namespace gapless {

/// Eigenvector and Katz centrality, PageRank, hubs and authorities.
void find_spectral_features(GraphJob& job);

/// `weights` has one for each arc of `SimpleGraph::either`.
void find_contribution(GraphJob& job, std::span<const double> weights);

}  // namespace gapless
