#pragma once

#include <cstdint>
#include <vector>

#include "graph_features/simple_graph.hpp"

namespace gapless {

/// An order of the vertices in which those that are near each other are close in the graph. Their
/// searches then reach most vertices at the same few distances, and share that work.
std::vector<std::int32_t> close_order(const SimpleGraph& graph);

}  // namespace gapless
