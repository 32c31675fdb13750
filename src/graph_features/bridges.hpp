#pragma once

#include <span>

#include "graph_features/adjacency.hpp"

namespace gapless {

/// Whether a connected graph has an edge that is on no cycle.
bool has_bridge(const Adjacency& arcs, std::span<const std::int32_t> breadth_first);

}  // namespace gapless
