#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/path_graph.hpp"

namespace gapless {

/// Places in `nodes`, in an order in which each run of `bundle` lies close together. No node comes
/// twice, and the graph lies in host memory.
std::vector<std::int32_t> order_by_nearness(const PathGraph& graph,
                                            std::span<const std::int32_t> nodes, int bundle);

}  // namespace gapless
