#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/path_graph.hpp"

namespace gapless {

/// Dijkstra's search with a ring of narrow buckets for a heap. Nodes within a bucket are taken as
/// they came, and taken again in the rare case that this was too early, so distances are exact.
class PathSearch {
 public:
  /// Finds each node's distance to the nearest of `destinations`.
  void run(const PathGraph& graph, std::span<const std::int32_t> destinations, double* distances);
  /// The nodes that the last run passed through, roughly from near to far. A few come twice.
  [[nodiscard]] const std::vector<std::int32_t>& visited() const { return visited_; }

 private:
  static constexpr int ring_size = 64;

  struct Label {
    double distance;
    std::int32_t node;

    bool operator<(const Label& other) const { return distance > other.distance; }
  };

  [[nodiscard]] std::int64_t bucket_of(double distance) const;
  void push(const Label& label);
  /// Moves on to the next bucket that holds anything, if there is one.
  bool advance();

  std::array<std::vector<Label>, ring_size> ring_;
  std::uint64_t occupied_ = 0;  ///< A bit for each bucket of the ring.
  std::vector<Label> beyond_;   ///< A heap of what lies too far ahead for the ring.
  std::vector<std::int32_t> visited_;
  std::int64_t current_ = 0;
  double buckets_per_cost_ = 1;
};

}  // namespace gapless
