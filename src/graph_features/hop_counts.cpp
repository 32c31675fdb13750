#include "graph_features/hop_counts.hpp"

#include <algorithm>
#include <utility>

#include "graph_features/ball.hpp"
#include "graph_features/spells.hpp"

namespace gapless {
namespace {

/// Grows a ball around each end until they meet. That of the source is kept for its next target,
/// and takes over once the targets' have cost more.
class Rendezvous {
 public:
  explicit Rendezvous(const SimpleGraph& graph) : ahead_(graph.out()), behind_(graph.in()) {}

  void start(std::int32_t source) {
    ahead_.start(source);
    credit_ = 0;
  }

  std::int32_t distance_to(std::int32_t target) {
    if (ahead_.distance(target) >= 0) return ahead_.distance(target);
    for (behind_.start(target); ahead_.rim_arcs() > 0 && behind_.rim_arcs() > 0;) {
      const bool goes_ahead = ahead_.rim_arcs() <= behind_.rim_arcs() + credit_;
      Ball& grown = goes_ahead ? ahead_ : behind_;
      const Ball& other = goes_ahead ? behind_ : ahead_;
      credit_ = goes_ahead ? 0 : credit_ + behind_.rim_arcs();
      grown.grow();
      for (const std::int32_t vertex : grown.rim()) {
        if (other.distance(vertex) >= 0) return ahead_.radius() + behind_.radius();
      }
    }
    return -1;
  }

 private:
  Ball ahead_;
  Ball behind_;
  std::int64_t credit_ = 0;
};

}  // namespace

std::vector<double> hop_counts(const GraphJob& job, std::span<const VertexPair> pairs) {
  std::vector<std::pair<std::int32_t, std::int64_t>> by_source;
  const std::vector<std::int32_t>& component_of = job.graph.components().of;
  for (std::int64_t index = 0; index < std::ssize(pairs); ++index) {
    const auto [source, target] = pairs[index];
    if (component_of[source] == component_of[target]) by_source.emplace_back(source, index);
  }
  std::ranges::sort(by_source);
  std::vector<std::int64_t> starts;
  for (std::int64_t index = 0; index < std::ssize(by_source); ++index) {
    if (index == 0 || by_source[index].first != by_source[index - 1].first) starts.push_back(index);
  }
  starts.push_back(std::ssize(by_source));

  std::vector<double> hops(pairs.size(), -1);
  share_with_tools(
      job.context, "counting hops", job.threads(), std::ssize(starts) - 1,
      [&] { return Rendezvous(job.graph); },
      [&](Rendezvous& rendezvous, std::int64_t run) {
        rendezvous.start(by_source[starts[run]].first);
        for (std::int64_t index = starts[run]; index < starts[run + 1]; ++index) {
          const std::int64_t pair = by_source[index].second;
          hops[pair] = rendezvous.distance_to(pairs[pair].target);
        }
      });
  return hops;
}

}  // namespace gapless
