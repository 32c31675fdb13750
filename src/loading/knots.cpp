// Kosaraju's two searches, without recursion, since a knot may hold the whole network.
#include "loading/knots.hpp"

#include <algorithm>
#include <numeric>

namespace gapless {
namespace {

/// The nodes as a depth-first search leaves them, the last first.
std::vector<std::int32_t> by_finish(const PathGraph& graph, double limit) {
  std::vector<std::int32_t> finished;
  std::vector<std::int32_t> next_arc(graph.arc_starts, graph.arc_starts + graph.nodes);
  std::vector<std::uint8_t> is_seen(graph.nodes);
  std::vector<std::int32_t> path;
  const auto enter = [&](std::int32_t node) {
    if (is_seen[node] == 0) path.push_back(node);
    is_seen[node] = 1;
  };
  for (std::int32_t root = 0; root < graph.nodes; ++root) {
    enter(root);
    while (!path.empty()) {
      const std::int32_t node = path.back();
      if (next_arc[node] == graph.arc_starts[node + 1]) {
        finished.push_back(node);
        path.pop_back();
      } else if (const Arc& arc = graph.arcs[next_arc[node]++]; arc.cost <= limit) {
        enter(arc.head);
      }
    }
  }
  std::ranges::reverse(finished);
  return finished;
}

}  // namespace

Knots find_knots(const PathGraph& graph, double limit) {
  constexpr std::int32_t none = -1;
  Knots knots{std::vector<std::int32_t>(graph.nodes, none), {}};
  if (std::none_of(graph.arcs, graph.arcs + graph.arc_count,
                   [&](const Arc& arc) { return arc.cost <= limit; })) {
    std::iota(knots.knot_of.begin(), knots.knot_of.end(), 0);
    return knots;
  }
  std::vector<std::int32_t>& members = knots.knotted;
  for (const std::int32_t root : by_finish(graph, limit)) {
    if (knots.knot_of[root] != none) continue;
    const std::size_t first = members.size();
    knots.knot_of[root] = root;
    members.push_back(root);
    for (std::size_t taken = first; taken < members.size(); ++taken) {
      const std::int32_t node = members[taken];
      for (auto index = graph.inlet_starts[node]; index < graph.inlet_starts[node + 1]; ++index) {
        const Inlet& inlet = graph.inlets[index];
        if (inlet.cost > limit || knots.knot_of[inlet.tail] != none) continue;
        knots.knot_of[inlet.tail] = root;
        members.push_back(inlet.tail);
      }
    }
    if (members.size() == first + 1) members.pop_back();
  }
  return knots;
}

}  // namespace gapless
