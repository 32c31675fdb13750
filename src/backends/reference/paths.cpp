#include "backends/reference/paths.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace gapless {
namespace {

/// By Bellman and Ford.
std::vector<double> distances_to(const PathGraph& graph, std::int32_t destination) {
  std::vector<double> distances(graph.nodes, no_path);
  distances[destination] = 0;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (const Arc& arc : std::span(graph.arcs, graph.arc_count)) {
      if (graph.is_through[arc.head] == 0 && arc.head != destination) continue;
      if (arc.cost + distances[arc.head] >= distances[arc.tail]) continue;
      distances[arc.tail] = arc.cost + distances[arc.head];
      has_changed = true;
    }
  }
  return distances;
}

/// Moves all traffic one hop at a time, until none is left.
void send(const PathGraph& graph, const NextHops<int>& hops, std::vector<double> waiting,
          double* loads, std::int64_t stride) {
  std::vector<int> ways(graph.nodes);
  for (const Arc& arc : std::span(graph.arcs, graph.arc_count))
    ways[arc.tail] += hops.contains(arc);
  while (std::ranges::max(waiting) > 0) {
    std::vector<double> arrived(graph.nodes);
    for (int index = 0; index < graph.arc_count; ++index) {
      const Arc& arc = graph.arcs[index];
      if (waiting[arc.tail] == 0 || !hops.contains(arc)) continue;
      loads[index * stride] += waiting[arc.tail] / ways[arc.tail];
      arrived[arc.head] += waiting[arc.tail] / ways[arc.tail];
    }
    waiting = arrived;
  }
}

}  // namespace

Crews ReferencePaths::crews_for(const PathGraph& graph, int /*steps*/) const {
  return {1, std::int64_t{32} * graph.nodes};
}

void ReferencePaths::find_distances(const PathGraph& graph, const std::int32_t* destinations,
                                    int count, int /*crews*/, double* distances) {
  for (std::int64_t row = 0; row < count; ++row) {
    std::ranges::copy(distances_to(graph, destinations[row]), distances + row * graph.nodes);
  }
}

void ReferencePaths::load(const PathGraph& graph, const TripBatch& trips, int /*crews*/,
                          double* loads, std::uint8_t* is_cut_off) {
  std::vector<int> hops_to_exit(graph.nodes);
  for (int index = 0; index < trips.destinations; ++index) {
    const Inbound& inbound = trips.inbound[index];
    const std::vector<double> distances = distances_to(graph, inbound.destination);
    const NextHops<int> hops{graph, inbound.destination, distances.data(), hops_to_exit.data()};
    hops.untie_knots();
    is_cut_off[index] = 0;
    for (int step = 0; step < trips.steps; ++step) {
      std::vector<double> waiting(graph.nodes);
      for (auto trip = inbound.first; trip < inbound.first + inbound.count; ++trip) {
        const std::int32_t origin = trips.origins[trip];
        waiting[origin] = trips.amounts[trip * trips.steps + step];
        if (waiting[origin] > 0 && distances[origin] == no_path) is_cut_off[index] = 1;
      }
      send(graph, hops, waiting, loads + step, trips.steps);
    }
  }
}

}  // namespace gapless
