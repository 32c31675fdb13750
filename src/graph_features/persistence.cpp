#include "graph_features/persistence.hpp"

#include <algorithm>

#include "core/progress.hpp"
#include "graph_features/ball.hpp"
#include "graph_features/bridges.hpp"

namespace gapless {
namespace {

/// Of arcs, in the whole search.
constexpr std::int64_t most_cut_visits = 200'000'000;

/// Looks for edges without which no path of at most `longest` joins a pair. Each such path must
/// lose an edge, so it tries those of the shortest in turn.
class ShortPathCutter {
 public:
  ShortPathCutter(const Adjacency& arcs, std::int32_t longest, std::int64_t visits)
      : arcs_(arcs),
        longest_(longest),
        visits_left_(visits),
        states_(arcs.arcs()),
        steps_(arcs.vertices()) {}

  [[nodiscard]] bool is_spent() const { return visits_left_ < 0; }

  /// False also once the search is spent.
  bool can_cut(const VertexPair& pair, std::int64_t edges) {
    const std::vector<VertexPair> path = shortest_path(pair);
    if (path.empty()) return true;
    if (is_spent() || has_disjoint_paths(pair, path, edges + 1)) return false;
    bool is_cut = false;
    std::vector<VertexPair> tried;
    for (const VertexPair& edge : path) {
      if (is_cut || state(edge).is_kept) continue;
      set(edge, &EdgeState::is_gone, true);
      is_cut = can_cut(pair, edges - 1);
      set(edge, &EdgeState::is_gone, false);
      // Every cut with this edge has now been tried.
      set(edge, &EdgeState::is_kept, true);
      tried.push_back(edge);
    }
    for (const VertexPair& edge : tried) set(edge, &EdgeState::is_kept, false);
    return is_cut;
  }

 private:
  struct EdgeState {
    bool is_gone = false;
    bool is_kept = false;
  };

  struct Step {
    std::int32_t distance = -1;
    std::int32_t before = -1;
  };

  EdgeState& state(const VertexPair& edge) { return states_[arcs_.find(edge.source, edge.target)]; }

  void set(const VertexPair& edge, bool EdgeState::* flag, bool value) {
    state(edge).*flag = value;
    state({edge.target, edge.source}).*flag = value;
  }

  /// Whether `count` short paths are found of which no two share an edge that may be cut.
  bool has_disjoint_paths(const VertexPair& pair, std::vector<VertexPair> path,
                          std::int64_t count) {
    std::vector<VertexPair> taken;
    for (; !path.empty() && --count > 0; path = shortest_path(pair)) {
      for (const VertexPair& edge : path) {
        if (state(edge).is_kept) continue;
        set(edge, &EdgeState::is_gone, true);
        taken.push_back(edge);
      }
    }
    for (const VertexPair& edge : taken) set(edge, &EdgeState::is_gone, false);
    return count == 0;
  }

  /// Empty if it is too long.
  std::vector<VertexPair> shortest_path(const VertexPair& pair) {
    for (const std::int32_t vertex : reached_) steps_[vertex] = {};
    reached_.assign(1, pair.source);
    steps_[pair.source].distance = 0;
    for (std::size_t taken = 0; taken < reached_.size() && steps_[pair.target].distance < 0;
         ++taken) {
      const std::int32_t tail = reached_[taken];
      if (steps_[tail].distance == longest_) break;
      std::int64_t arc = arcs_.first_arc(tail);
      for (const std::int32_t head : arcs_.heads(tail)) {
        if (states_[arc++].is_gone || steps_[head].distance >= 0) continue;
        steps_[head] = {steps_[tail].distance + 1, tail};
        reached_.push_back(head);
      }
      visits_left_ -= arcs_.degree(tail);
    }
    std::vector<VertexPair> path;
    for (std::int32_t vertex = pair.target; steps_[vertex].before >= 0;
         vertex = steps_[vertex].before) {
      path.push_back({steps_[vertex].before, vertex});
    }
    return path;
  }

  const Adjacency& arcs_;
  std::int32_t longest_;
  std::int64_t visits_left_;
  std::vector<EdgeState> states_;
  std::vector<Step> steps_;
  std::vector<std::int32_t> reached_;
};

/// Every pair of a connected graph once, by distance.
std::vector<std::vector<VertexPair>> pairs_by_distance(const Adjacency& arcs) {
  std::vector<std::vector<VertexPair>> pairs;
  Ball ball(arcs);
  for (std::int32_t source = 0; source < arcs.vertices(); ++source) {
    for (ball.start(source); !ball.rim().empty(); ball.grow()) {
      if (ball.radius() == std::ssize(pairs)) pairs.emplace_back();
      for (const std::int32_t target : ball.rim()) {
        if (source < target) pairs[ball.radius()].push_back({source, target});
      }
    }
  }
  return pairs;
}

}  // namespace

Feature find_persistence(const Context& context, const SimpleGraph& graph) {
  const Adjacency& arcs = graph.either();
  const auto result = [](std::int64_t edges, bool is_least) {
    return Feature{"persistence", static_cast<double>(edges),
                   is_least ? Exactness::exact : Exactness::upper_bound};
  };
  if (graph.vertices() < 2 || graph.components().all.size() > 1) return result(0, true);
  std::int64_t fewest = arcs.arcs();
  for (std::int32_t vertex = 0; vertex < arcs.vertices(); ++vertex) {
    fewest = std::min(fewest, arcs.degree(vertex));
  }
  if (fewest == 1 || has_bridge(arcs, graph.components().order)) return result(1, true);
  constexpr std::int32_t most_vertices = 2000;
  if (arcs.vertices() > most_vertices || arcs.arcs() > most_cut_visits / arcs.vertices()) {
    return result(fewest, false);
  }

  // The farthest pairs have the fewest short paths, so they come first.
  const std::vector<std::vector<VertexPair>> pairs = pairs_by_distance(arcs);
  ShortPathCutter cutter(arcs, static_cast<std::int32_t>(pairs.size() - 1), most_cut_visits);
  for (auto level = pairs.rbegin(); level != pairs.rend(); ++level) {
    for (const VertexPair& pair : *level) {
      check_stop(context);
      while (fewest > 1 && cutter.can_cut(pair, fewest - 1)) --fewest;
      if (fewest == 1 || cutter.is_spent()) return result(fewest, fewest == 1);
    }
  }
  return result(fewest, true);
}

}  // namespace gapless
