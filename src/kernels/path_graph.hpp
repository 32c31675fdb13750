// A network as the path kernels see it, and the rule by which every back end picks next hops.
#pragma once

#include <cstdint>
#include <limits>

namespace gapless {

constexpr double no_path = std::numeric_limits<double>::infinity();

/// Paths tie if their costs differ by no more than this share, as those of 0.1 + 0.2 and 0.3 do.
constexpr double tie_share = 1e-12;

/// Each link of a cycle of ties costs less than this share of the distance that remains.
constexpr double negligible_share(std::int32_t nodes) {
  return 2 * tie_share * nodes;
}

/// A link that can carry traffic.
struct alignas(16) Arc {
  double cost;
  std::int32_t tail;
  std::int32_t head;
};

/// An arc, as the node that it leads to lists it.
struct alignas(16) Inlet {
  double cost;
  std::int32_t tail;
  std::int32_t arc;
};

struct PathGraph {
  std::int32_t nodes = 0;
  std::int32_t arc_count = 0;
  const Arc* arcs = nullptr;  ///< Sorted by tail.
  const std::int32_t* arc_starts = nullptr;
  const Inlet* inlets = nullptr;  ///< Sorted by head.
  const std::int32_t* inlet_starts = nullptr;
  const std::uint8_t* is_through = nullptr;
  /// A knot is a set of nodes that reach each other at next to no cost. Most are single nodes.
  const std::int32_t* knot_of = nullptr;
  const std::int32_t* knotted = nullptr;  ///< The nodes of all larger knots.
  std::int32_t knotted_count = 0;
  double typical_cost = 1;  ///< Above 0.
};

/// The distances that remain from an arc's tail and head.
struct Ends {
  double tail;
  double head;
};

/// The next hops towards one destination: all arcs that begin a cheapest path. In a knot those
/// would form cycles, so there traffic takes the fewest hops to a node where it can leave.
template <class Count, int Stride = 1>
struct NextHops {
  static constexpr Count no_exit = std::numeric_limits<Count>::max();

  const PathGraph& graph;
  std::int32_t destination;
  const double* distances;
  /// For knotted nodes alone: the least `hops` for which `exits_in` holds, or else `no_exit`.
  Count* hops_to_exit;

  [[nodiscard]] constexpr Count& hops_from(std::int64_t node) const {
    return hops_to_exit[node * Stride];
  }

  [[nodiscard]] constexpr Ends ends_of(const Arc& arc) const {
    return {distances[std::int64_t{arc.tail} * Stride], distances[std::int64_t{arc.head} * Stride]};
  }

  [[nodiscard]] constexpr bool is_cheapest(const Arc& arc, Ends ends) const {
    return (graph.is_through[arc.head] != 0 || arc.head == destination) &&
           arc.cost + ends.head - ends.tail <= tie_share * ends.tail;
  }

  [[nodiscard]] constexpr bool is_in_knot(const Arc& arc, Ends ends) const {
    return arc.cost <= negligible_share(graph.nodes) * ends.tail &&
           graph.knot_of[arc.tail] == graph.knot_of[arc.head];
  }

  /// Above 0, this needs `hops_to_exit` of all nodes that exit in fewer hops.
  [[nodiscard]] constexpr bool exits_in(std::int32_t node, int hops) const {
    if (node == destination) return true;
    for (auto index = graph.arc_starts[node]; index < graph.arc_starts[node + 1]; ++index) {
      const Arc arc = graph.arcs[index];
      const Ends ends = ends_of(arc);
      if (!is_cheapest(arc, ends)) continue;
      if (!is_in_knot(arc, ends) || hops_from(arc.head) < static_cast<Count>(hops)) return true;
    }
    return false;
  }

  [[nodiscard]] constexpr bool contains(const Arc& arc, Ends ends) const {
    if (is_in_knot(arc, ends) && hops_from(arc.head) >= hops_from(arc.tail)) return false;
    return is_cheapest(arc, ends);
  }

  [[nodiscard]] constexpr bool contains(const Arc& arc) const {
    return contains(arc, ends_of(arc));
  }

  /// Fills `hops_to_exit` on one thread.
  void untie_knots() const {
    for (int index = 0; index < graph.knotted_count; ++index) {
      hops_from(graph.knotted[index]) = no_exit;
    }
    bool has_grown = true;
    for (int hops = 0; has_grown; ++hops) {
      has_grown = false;
      for (int index = 0; index < graph.knotted_count; ++index) {
        const std::int32_t node = graph.knotted[index];
        if (hops_from(node) != no_exit || !exits_in(node, hops)) continue;
        hops_from(node) = static_cast<Count>(hops);
        has_grown = true;
      }
    }
  }
};

}  // namespace gapless
