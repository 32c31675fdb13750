#include "graph_features/simple_graph.hpp"

#include <algorithm>

namespace gapless {

SimpleGraph::SimpleGraph(int threads, const EdgeList& list)
    : list_(list),
      loops_(std::ranges::count_if(
          list.edges, [](const VertexPair& edge) { return edge.source == edge.target; })),
      either_(threads, list, ArcDirection::both),
      out_(list.is_directed ? Adjacency(threads, list, ArcDirection::along) : Adjacency()),
      in_(list.is_directed ? Adjacency(threads, list, ArcDirection::against) : Adjacency()),
      components_(either_) {}

std::vector<VertexPair> SimpleGraph::distinct_edges() const {
  std::vector<VertexPair> distinct;
  distinct.reserve(edges());
  const bool has_repeats = merged_edges() > 0;
  std::vector<bool> is_listed(has_repeats ? out().arcs() : 0);
  for (const VertexPair& edge : list_.edges) {
    if (edge.source == edge.target) continue;
    if (has_repeats) {
      const bool turns = !is_directed() && edge.source > edge.target;
      const std::int64_t arc =
          turns ? out().find(edge.target, edge.source) : out().find(edge.source, edge.target);
      if (is_listed[arc]) continue;
      is_listed[arc] = true;
    }
    distinct.push_back(edge);
  }
  return distinct;
}

}  // namespace gapless
