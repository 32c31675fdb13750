#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "gapless/graph_features.hpp"

namespace gapless::testing {

/// With some loops and repeats. The larger the `skew`, the more the first vertices are hubs.
inline EdgeList random_graph(int vertices, int edges, bool is_directed, double skew = 1) {
  const Random random(vertices, edges);
  EdgeList graph{vertices, {}, is_directed};
  for (int edge = 0; edge < edges; ++edge) {
    const auto one = static_cast<int>(vertices * random.uniform(2 * edge));
    const auto other = static_cast<int>(vertices * std::pow(random.uniform(2 * edge + 1), skew));
    graph.edges.push_back(edge % 2 == 0 ? VertexPair{one, other} : VertexPair{other, one});
  }
  return graph;
}

inline EdgeList grid_graph(int rows, int columns, bool is_directed = false) {
  EdgeList graph{rows * columns, {}, is_directed};
  for (int vertex = 0; vertex < graph.vertices; ++vertex) {
    if (vertex % columns > 0) graph.edges.push_back({vertex - 1, vertex});
    if (vertex >= columns) graph.edges.push_back({vertex - columns, vertex});
  }
  return graph;
}

/// Each fourth vertex is a joint, with three ways to the next. So 3^links paths join the ends.
inline EdgeList chain_of_diamonds(int links) {
  EdgeList graph{4 * links + 1};
  for (int vertex = 0; vertex < graph.vertices; ++vertex) {
    if (vertex % 4 == 0) continue;
    graph.edges.push_back({vertex / 4 * 4, vertex});
    graph.edges.push_back({vertex, vertex / 4 * 4 + 4});
  }
  return graph;
}

/// Every feature as a list, so that one loop can compare them.
inline std::vector<FeatureList> as_lists(const GraphFeatures& found) {
  std::vector<FeatureList> lists;
  lists.reserve(found.scalars.size());
  for (const Feature& scalar : found.scalars) {
    lists.push_back({scalar.name, {scalar.value}, scalar.exactness, scalar.error});
  }
  for (const auto* more : {&found.vertices, &found.pair_scores, &found.by_hops}) {
    lists.insert(lists.end(), more->begin(), more->end());
  }
  return lists;
}

inline FeatureList named(const GraphFeatures& found, const std::string& name) {
  const std::vector<FeatureList> lists = as_lists(found);
  return lists.at(std::ranges::find(lists, name, &FeatureList::name) - lists.begin());
}

}  // namespace gapless::testing
