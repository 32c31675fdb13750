#pragma once

#include <optional>
#include <vector>

#include "graph_features/adjacency.hpp"

namespace gapless {

/// Nothing if the graph has a cycle. Else the limit of the power iteration, which would take for
/// ever to come near it: how many of the longest paths end at each vertex, at length 1.
std::optional<std::vector<double>> acyclic_eigenvector(const Adjacency& out, const Adjacency& in);

}  // namespace gapless
