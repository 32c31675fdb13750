#pragma once

#include "graph_features/simple_graph.hpp"

namespace gapless {

/// The fewest edges without which the graph falls apart or has a larger diameter. The problem is
/// NP-hard, so the search has a limit, and what it has found by then is an upper bound.
Feature find_persistence(const Context& context, const SimpleGraph& graph);

}  // namespace gapless
