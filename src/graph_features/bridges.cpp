#include "graph_features/bridges.hpp"

#include <algorithm>
#include <limits>

namespace gapless {

// A bridge is in every spanning tree, and no other edge leaves the subtree under it.
bool has_bridge(const Adjacency& arcs, std::span<const std::int32_t> breadth_first) {
  const std::vector<std::int32_t> ranks = ranks_in(breadth_first);
  const auto parent_of = [&](std::int32_t vertex) {
    return std::ranges::min(arcs.heads(vertex), {}, [&](std::int32_t head) { return ranks[head]; });
  };
  struct Subtree {
    std::int32_t parent = -1;
    std::int32_t size = 1;
    std::int32_t first = 0;  ///< Its vertices are numbered from here on.
    std::int32_t numbered = 1;
    std::int32_t lowest_met = std::numeric_limits<std::int32_t>::max();
    std::int32_t highest_met = -1;
  };
  std::vector<Subtree> trees(arcs.vertices());
  const auto below_root = breadth_first.subspan(1);
  for (auto vertex = below_root.rbegin(); vertex != below_root.rend(); ++vertex) {
    trees[*vertex].parent = parent_of(*vertex);
    trees[trees[*vertex].parent].size += trees[*vertex].size;
  }
  for (const std::int32_t vertex : below_root) {
    Subtree& parent = trees[trees[vertex].parent];
    trees[vertex].first = parent.first + parent.numbered;
    parent.numbered += trees[vertex].size;
  }
  for (auto vertex = below_root.rbegin(); vertex != below_root.rend(); ++vertex) {
    Subtree& own = trees[*vertex];
    for (const std::int32_t head : arcs.heads(*vertex)) {
      if (head == own.parent) continue;
      own.lowest_met = std::min(own.lowest_met, trees[head].first);
      own.highest_met = std::max(own.highest_met, trees[head].first);
    }
    if (own.lowest_met >= own.first && own.highest_met < own.first + own.size) return true;
    Subtree& parent = trees[own.parent];
    parent.lowest_met = std::min(parent.lowest_met, own.lowest_met);
    parent.highest_met = std::max(parent.highest_met, own.highest_met);
  }
  return false;
}

}  // namespace gapless
