#pragma once

#include <cstdint>
#include <vector>

#include "graph_features/adjacency.hpp"
#include "graph_features/components.hpp"

namespace gapless {

/// A graph without its loops and repeated edges. The list must outlive it.
class SimpleGraph {
 public:
  SimpleGraph(int threads, const EdgeList& list);

  [[nodiscard]] bool is_directed() const { return list_.is_directed; }
  [[nodiscard]] std::int32_t vertices() const { return either_.vertices(); }
  [[nodiscard]] std::int64_t edges() const {
    return is_directed() ? out_.arcs() : either_.arcs() / 2;
  }
  [[nodiscard]] std::int64_t loops() const { return loops_; }
  [[nodiscard]] std::int64_t merged_edges() const {
    return std::ssize(list_.edges) - loops_ - edges();
  }

  [[nodiscard]] const Adjacency& out() const { return is_directed() ? out_ : either_; }
  [[nodiscard]] const Adjacency& in() const { return is_directed() ? in_ : either_; }
  /// Without regard to direction, as are the components.
  [[nodiscard]] const Adjacency& either() const { return either_; }
  [[nodiscard]] const GraphComponents& components() const { return components_; }

  /// Each edge once, as and where it first came.
  [[nodiscard]] std::vector<VertexPair> distinct_edges() const;

 private:
  const EdgeList& list_;
  std::int64_t loops_;
  Adjacency either_;
  Adjacency out_;
  Adjacency in_;
  GraphComponents components_;
};

}  // namespace gapless
