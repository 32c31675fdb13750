#include "graph_features/components.hpp"

#include <algorithm>

namespace gapless {

GraphComponents::GraphComponents(const Adjacency& arcs) : of(arcs.vertices(), -1) {
  order.reserve(arcs.vertices());
  std::int32_t levels = 0;
  const auto search = [&](std::int32_t root) {
    const auto own = static_cast<std::int32_t>(all.size());
    GraphComponent component;
    levels = 0;
    std::size_t level_end = order.size() + 1;
    order.push_back(root);
    of[root] = own;
    for (std::size_t taken = order.size() - 1; taken < order.size(); ++taken) {
      if (taken == level_end) {
        level_end = order.size();
        ++levels;
      }
      ++component.vertices;
      component.arcs += arcs.degree(order[taken]);
      for (const std::int32_t head : arcs.heads(order[taken])) {
        if (of[head] == own) continue;
        of[head] = own;
        order.push_back(head);
      }
    }
    return component;
  };
  for (std::int32_t vertex = 0; vertex < arcs.vertices(); ++vertex) {
    if (of[vertex] >= 0) continue;
    // The first search only finds where to start the second.
    const auto first = std::ssize(order);
    search(vertex);
    const std::span found = std::span(order).subspan(first);
    const std::int32_t root =
        std::ranges::max(found, {}, [&](std::int32_t own) { return arcs.degree(own); });
    for (const std::int32_t own : found) of[own] = -1;
    order.resize(first);
    all.push_back(search(root));
    depth = std::max(depth, levels);
  }
}

}  // namespace gapless
