// The inner loops for a bundle of destinations, which take one lane each of every vector. As in
// routines.hpp, there is no inline code.
#pragma once

#include <cstdint>

#include "kernels/path_graph.hpp"

namespace gapless {

constexpr int bundle_size = 16;
/// A bit for each destination of a bundle.
using LaneSet = std::uint16_t;

struct alignas(64) Lanes {
  double of[bundle_size];
};

/// Nodes that wait for a visit; those of low rank come first.
struct Agenda {
  const std::int32_t* node_at;
  const std::int32_t* rank_of;
  std::uint64_t* is_due;  ///< A bit for each rank.
  std::int32_t words;
  std::int64_t most_visits;
};

/// Those that take an agenda work until it is empty, or give up and return false.
struct BundleRoutines {
  /// Lowers the distances of the nodes that lead to those on the agenda.
  bool (*spread)(const PathGraph& graph, const Agenda& agenda, const LaneSet* passable,
                 Lanes* distances);
  /// For each arc, where `NextHops::is_cheapest` holds.
  void (*find_cheapest)(const PathGraph& graph, const LaneSet* passable, const Lanes* distances,
                        LaneSet* cheapest);
  /// Passes all that is `waiting` on. `sent` gains what a node gives to each of its next hops.
  /// `splits` is not 0 for the nodes that have several in any lane.
  bool (*pass_on)(const PathGraph& graph, const Agenda& agenda, const LaneSet* next_hops,
                  const LaneSet* splits, Lanes* waiting, Lanes* sent);
  void (*add_loads)(const PathGraph& graph, const LaneSet* next_hops, const Lanes* sent,
                    double* loads);
};

}  // namespace gapless
