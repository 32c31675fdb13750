#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/graph_features.hpp"
#include "kernels/graph_arcs.hpp"
#include "kernels/mirror.hpp"

namespace gapless {

enum class ArcDirection { along, against, both };

/// The arcs of a simple graph, by tail. The heads of each vertex rise.
class Adjacency {
 public:
  Adjacency() = default;
  /// Leaves out loops and repeats.
  Adjacency(int threads, const EdgeList& graph, ArcDirection direction);
  /// With `order[v]` renamed to `v`.
  Adjacency(int threads, const Adjacency& other, std::span<const std::int32_t> order);

  [[nodiscard]] std::int32_t vertices() const {
    return static_cast<std::int32_t>(starts_.size() - 1);
  }
  [[nodiscard]] std::int64_t arcs() const { return starts_.back(); }
  [[nodiscard]] std::int64_t first_arc(std::int32_t tail) const { return starts_[tail]; }
  [[nodiscard]] std::int64_t degree(std::int32_t tail) const {
    return starts_[tail + 1] - starts_[tail];
  }
  [[nodiscard]] std::span<const std::int32_t> heads(std::int32_t tail) const {
    return {heads_.data() + starts_[tail], heads_.data() + starts_[tail + 1]};
  }
  /// The arc's number, or -1.
  [[nodiscard]] std::int64_t find(std::int32_t tail, std::int32_t head) const;

 private:
  friend class DeviceArcs;

  std::vector<std::int64_t> starts_{0};
  std::vector<std::int32_t> heads_;
};

/// Arcs where a device can read them. They must outlive it.
class DeviceArcs {
 public:
  DeviceArcs(Device& device, const Adjacency& arcs);

  [[nodiscard]] const GraphArcs& view() const { return view_; }

 private:
  Mirror<std::int64_t> starts_;
  Mirror<std::int32_t> heads_;
  Buffer<std::int32_t> hubs_;
  GraphArcs view_;
};

/// Where each vertex stands in `order`.
std::vector<std::int32_t> ranks_in(std::span<const std::int32_t> order);

/// The vertices that one task of a parallel loop takes.
constexpr std::int64_t vertices_per_task = 2048;

}  // namespace gapless
