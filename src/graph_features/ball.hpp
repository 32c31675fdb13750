#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph_features/adjacency.hpp"

namespace gapless {

/// The vertices around a centre, found one distance at a time. It costs only what it reaches.
class Ball {
 public:
  explicit Ball(const Adjacency& arcs) : arcs_(arcs), distances_(arcs.vertices(), -1) {}

  void start(std::int32_t centre) {
    for (const std::int32_t vertex : inside_) distances_[vertex] = -1;
    inside_.assign(1, centre);
    distances_[centre] = 0;
    rim_start_ = 0;
    radius_ = 0;
    rim_arcs_ = arcs_.degree(centre);
  }

  void grow() {
    const std::size_t end = inside_.size();
    ++radius_;
    rim_arcs_ = 0;
    for (; rim_start_ < end; ++rim_start_) {
      for (const std::int32_t head : arcs_.heads(inside_[rim_start_])) {
        if (distances_[head] >= 0) continue;
        distances_[head] = radius_;
        inside_.push_back(head);
        rim_arcs_ += arcs_.degree(head);
      }
    }
  }

  [[nodiscard]] std::int32_t radius() const { return radius_; }
  /// -1 outside.
  [[nodiscard]] std::int32_t distance(std::int32_t vertex) const { return distances_[vertex]; }
  /// The vertices at `radius`.
  [[nodiscard]] std::span<const std::int32_t> rim() const {
    return std::span(inside_).subspan(rim_start_);
  }
  /// What `grow` would cost. If that is 0, all has been reached.
  [[nodiscard]] std::int64_t rim_arcs() const { return rim_arcs_; }

 private:
  const Adjacency& arcs_;
  std::vector<std::int32_t> distances_;
  std::vector<std::int32_t> inside_;
  std::size_t rim_start_ = 0;
  std::int32_t radius_ = 0;
  std::int64_t rim_arcs_ = 0;
};

}  // namespace gapless
