#include "backends/reference/graphs.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "kernels/wide_count.hpp"

namespace gapless {
namespace {

std::span<const std::int32_t> heads_of(const GraphArcs& arcs, std::int32_t vertex) {
  return {arcs.heads + arcs.starts[vertex], arcs.heads + arcs.starts[vertex + 1]};
}

class PlainSearches final : public GraphSearches {
 public:
  struct State {
    WideCount paths;
    double passing = 0;
    std::int32_t distance = -1;
  };

  explicit PlainSearches(const SearchPlan& plan)
      : plan_(plan), states_(plan.ahead.vertices), tallies_(plan.empty_tallies()) {}

  [[nodiscard]] std::int64_t batch() const override { return 1; }

  std::vector<std::int32_t> run(std::span<const std::int32_t> sources) override {
    for (const std::int32_t source : sources) {
      search(source);
      for (const std::int32_t vertex : reached_ | std::views::drop(1) | std::views::reverse) {
        credit(source, vertex);
      }
      for (const std::int32_t vertex : reached_) states_[vertex] = {};
    }
    return {};
  }

  SearchTallies collect() override { return std::exchange(tallies_, plan_.empty_tallies()); }

 private:
  void search(std::int32_t source) {
    reached_.assign(1, source);
    states_[source] = {.paths = {1}, .distance = 0};
    for (std::size_t taken = 0; taken < reached_.size(); ++taken) {
      const State own = states_[reached_[taken]];
      if (own.distance == plan_.hops) break;
      for (const std::int32_t head : heads_of(plan_.ahead, reached_[taken])) {
        State& next = states_[head];
        if (next.distance < 0) {
          next.distance = own.distance + 1;
          reached_.push_back(head);
        }
        if (next.distance > own.distance) next.paths.add(own.paths);
      }
    }
  }

  void credit(std::int32_t source, std::int32_t vertex) {
    State& own = states_[vertex];
    VertexTally& tally = tallies_.of_vertex[vertex];
    ++tallies_.pairs_at[own.distance];
    ++tally.sources;
    tally.distance_sum += own.distance;
    tally.farthest = std::max<std::uint32_t>(tally.farthest, own.distance);
    if (plan_.sums_degrees) tally.degree_sum += plan_.ahead.degree(source);
    if (!plan_.counts_paths || own.distance == plan_.hops) return;
    for (const std::int32_t head : heads_of(plan_.ahead, vertex)) {
      const State& next = states_[head];
      if (next.distance <= own.distance) continue;
      own.passing += own.paths.share_of(next.paths) * (1 + next.passing);
    }
    tally.passing.add(FixedSum::of(own.passing));
  }

  SearchPlan plan_;
  std::vector<State> states_;
  std::vector<std::int32_t> reached_;
  SearchTallies tallies_;
};

}  // namespace

std::int64_t ReferenceGraphs::least_bytes(const SearchPlan& plan) const {
  return (sizeof(PlainSearches::State) + sizeof(VertexTally) + 16) * plan.ahead.vertices;
}

std::unique_ptr<GraphSearches> ReferenceGraphs::open_searches(const SearchPlan& plan) {
  return std::make_unique<PlainSearches>(plan);
}

void ReferenceGraphs::sum_heads(const GraphArcs& arcs, const double* weights, const double* values,
                                double* sums) {
  for (std::int32_t vertex = 0; vertex < arcs.vertices; ++vertex) {
    sums[vertex] = 0;
    for (auto arc = arcs.starts[vertex]; arc < arcs.starts[vertex + 1]; ++arc) {
      sums[vertex] += (weights == nullptr ? 1 : weights[arc]) * values[arcs.heads[arc]];
    }
  }
}

double ReferenceGraphs::store(std::int32_t vertices, const VertexSum& sum, double* to,
                              const double* partner) {
  double product = 0;
  for (std::int32_t vertex = 0; vertex < vertices; ++vertex) {
    to[vertex] = sum.at(vertex);
    product += to[vertex] * partner[vertex];
  }
  return product;
}

void ReferenceGraphs::find_common(const GraphArcs& arcs, const CommonNeighbours* terms,
                                  const VertexPair* pairs, std::int64_t count,
                                  CommonNeighbours* sums) {
  for (std::int64_t pair = 0; pair < count; ++pair) {
    std::vector<std::int32_t> common;
    std::ranges::set_intersection(heads_of(arcs, pairs[pair].source),
                                  heads_of(arcs, pairs[pair].target), std::back_inserter(common));
    sums[pair] = {};
    for (const std::int32_t vertex : common) sums[pair].add(terms[vertex]);
  }
}

}  // namespace gapless
