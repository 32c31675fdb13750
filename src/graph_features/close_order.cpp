#include "graph_features/close_order.hpp"

#include <algorithm>
#include <span>

namespace gapless {
namespace {

/// Regroups `order` into clusters that are grown breadth first, each from the first vertex left.
/// A cluster keeps within its run of `run_size` vertices.
std::vector<std::int32_t> clustered(const Adjacency& arcs, std::span<const std::int32_t> order,
                                    std::size_t run_size, std::size_t cluster_size) {
  std::vector<std::int32_t> grown;
  grown.reserve(order.size());
  std::vector<bool> is_free(order.size());
  for (std::size_t first = 0; first < order.size(); first += run_size) {
    const auto run = order.subspan(first, std::min(run_size, order.size() - first));
    for (const std::int32_t vertex : run) is_free[vertex] = true;
    for (const std::int32_t seed : run) {
      if (!is_free[seed]) continue;
      const std::size_t end = (grown.size() / cluster_size + 1) * cluster_size;
      is_free[seed] = false;
      grown.push_back(seed);
      for (std::size_t taken = grown.size() - 1; taken < grown.size(); ++taken) {
        for (const std::int32_t head : arcs.heads(grown[taken])) {
          if (grown.size() == end) break;
          if (!is_free[head]) continue;
          is_free[head] = false;
          grown.push_back(head);
        }
      }
    }
  }
  return grown;
}

}  // namespace

std::vector<std::int32_t> close_order(const SimpleGraph& graph) {
  // The sources that a GPU takes together, and within them those that a CPU does.
  constexpr std::size_t slab = 256;
  constexpr std::size_t bundle = 16;
  const Adjacency& arcs = graph.either();
  const std::vector<std::int32_t>& order = graph.components().order;
  // Siblings are at the same distance from most vertices, but a mesh has few of them.
  constexpr std::int32_t mesh_depth = 48;
  if (graph.components().depth < mesh_depth) return order;
  return clustered(arcs, clustered(arcs, order, order.size(), slab), slab, bundle);
}

}  // namespace gapless
