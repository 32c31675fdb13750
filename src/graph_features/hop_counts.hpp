#pragma once

#include <span>
#include <vector>

#include "graph_features/graph_job.hpp"

namespace gapless {

/// The distance from each source to its target, or -1 if no path leads there.
std::vector<double> hop_counts(const GraphJob& job, std::span<const VertexPair> pairs);

}  // namespace gapless
