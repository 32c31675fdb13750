#pragma once

#include <cstdint>
#include <vector>

#include "kernels/path_graph.hpp"

namespace gapless {

/// As `PathGraph` describes them.
struct Knots {
  std::vector<std::int32_t> knot_of;
  std::vector<std::int32_t> knotted;
};

/// The strongly connected components of the arcs that cost at most `limit`. The graph lies in
/// host memory.
Knots find_knots(const PathGraph& graph, double limit);

}  // namespace gapless
