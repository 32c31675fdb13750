#pragma once

#include <cstdint>
#include <vector>

#include "graph_features/adjacency.hpp"

namespace gapless {

struct GraphComponent {
  std::int32_t vertices = 0;
  std::int64_t arcs = 0;
};

struct GraphComponents {
  GraphComponents() = default;
  /// The arcs go both ways.
  explicit GraphComponents(const Adjacency& arcs);

  [[nodiscard]] const GraphComponent& around(std::int32_t vertex) const { return all[of[vertex]]; }

  std::vector<GraphComponent> all;
  std::vector<std::int32_t> of;  ///< For each vertex.
  /// Each component in turn, breadth first from its vertex of highest degree.
  std::vector<std::int32_t> order;
  std::int32_t depth = 0;  ///< Of the deepest of those searches.
};

}  // namespace gapless
