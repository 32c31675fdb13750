#include "graph_features/path_sample.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/shuffle.hpp"
#include "graph_features/ball.hpp"
#include "graph_features/spells.hpp"

namespace gapless {
namespace {

constexpr double most_exact_work = 1e11;
constexpr std::int64_t usual_samples = 2048;
constexpr std::int64_t most_groups = 16;

/// All that a `PathSearcher` would credit to `start`, but for the paths that pass it.
VertexTally search_from(Ball& ball, const Adjacency& arcs, std::int32_t start, std::int32_t hops) {
  VertexTally tally;
  for (ball.start(start); ball.radius() < hops && ball.rim_arcs() > 0;) {
    ball.grow();
    tally.sources += ball.rim().size();
    tally.distance_sum += ball.rim().size() * ball.radius();
    for (const std::int32_t vertex : ball.rim()) tally.degree_sum += arcs.degree(vertex);
    if (!ball.rim().empty()) tally.farthest = ball.radius();
  }
  return tally;
}

}  // namespace

double path_work(const SimpleGraph& graph, const PathQuery& query) {
  const Adjacency& arcs = query.against(graph);
  std::vector<double> whole(graph.vertices());
  for (std::int32_t vertex = 0; vertex < graph.vertices(); ++vertex) {
    const GraphComponent& component = graph.components().around(vertex);
    whole[vertex] = static_cast<double>(component.vertices + component.arcs);
  }
  // A short search visits no more arcs than there are walks.
  constexpr int most_counted_hops = 16;
  if (query.hops > most_counted_hops) return std::accumulate(whole.begin(), whole.end(), 0.0);
  std::vector<double> walks(graph.vertices(), 1);
  for (int hop = 0; hop < query.hops; ++hop) {
    const std::vector<double> shorter = walks;
    for (std::int32_t vertex = 0; vertex < graph.vertices(); ++vertex) {
      double sum = 1;
      for (const std::int32_t head : arcs.heads(vertex)) sum += shorter[head];
      walks[vertex] = std::min(sum, whole[vertex]);
    }
  }
  return std::accumulate(walks.begin(), walks.end(), 0.0);
}

double affordable_work(const SimpleGraph& graph, const GraphFeatureOptions& options) {
  const auto size = static_cast<double>(graph.vertices() + graph.either().arcs());
  if (options.samples > 0) return size * static_cast<double>(options.samples);
  return std::max(most_exact_work, size * usual_samples);
}

PathSample::PathSample(const GraphJob& job, const PathQuery& query) {
  const SimpleGraph& graph = job.graph;
  const bool is_affordable = path_work(graph, query) <= affordable_work(graph, job.options);
  const std::int64_t samples = job.options.samples > 0 ? job.options.samples : usual_samples;
  std::vector<std::int32_t> taken;
  std::vector<std::int32_t> population;
  for (std::int32_t vertex = 0; vertex < graph.vertices(); ++vertex) {
    if (graph.either().degree(vertex) == 0) continue;
    const bool is_taken = is_affordable || graph.components().around(vertex).vertices <= samples;
    (is_taken ? taken : population).push_back(vertex);
  }
  population_ = std::ssize(population);
  size_ = population.empty() ? 0 : samples;
  const std::int64_t groups = std::min(size_, most_groups);

  PathSearcher searcher(job, query, std::ssize(taken) + size_,
                        std::max(std::ssize(taken), ceil_div(size_, most_groups)));
  certain_ = searcher.run(taken);
  if (size_ == 0) return;
  shuffle(population, Random(job.context.seed, 0));
  for (std::int64_t group = 0; group < groups; ++group) {
    const std::int64_t first = group * size_ / groups;
    const std::int64_t count = (group + 1) * size_ / groups - first;
    add_group(count, searcher.run(std::span(population).subspan(first, count)));
  }
  search_from_seldom_met(job, query, population);
}

void PathSample::add_group(std::int64_t size, SearchTallies tallies) {
  Group& group = groups_.emplace_back(Group{size, {}, std::move(tallies.pairs_at)});
  while (!group.pairs_at.empty() && group.pairs_at.back() == 0) group.pairs_at.pop_back();
  group.pairs_at.shrink_to_fit();
  group.of_vertex.reserve(tallies.of_vertex.size());
  for (const VertexTally& tally : tallies.of_vertex) {
    std::uint32_t& farthest = certain_.of_vertex[group.of_vertex.size()].farthest;
    farthest = std::max(farthest, tally.farthest);
    group.of_vertex.push_back(
        {static_cast<float>(tally.passing.value()), static_cast<float>(tally.sources),
         static_cast<float>(tally.distance_sum), static_cast<float>(tally.degree_sum)});
  }
}

// A sample says little of a vertex that reaches few of it. But such a vertex reaches few of all,
// so a search of its own is cheap.
void PathSample::search_from_seldom_met(const GraphJob& job, const PathQuery& query,
                                        std::span<const std::int32_t> population) {
  const auto enough = static_cast<float>(std::min<std::int64_t>(8, 1 + size_ / 8));
  std::vector<std::int32_t> starts;
  for (const std::int32_t vertex : population) {
    float met = 0;
    for (const Group& group : groups_) met += group.of_vertex[vertex].reached;
    if (met < enough) starts.push_back(vertex);
  }
  const Adjacency& arcs = query.along(job.graph);
  share_with_tools(
      job.context, "searching from remote vertices", job.threads(), std::ssize(starts),
      [&] { return Ball(arcs); },
      [&](Ball& ball, std::int64_t index) {
        const std::int32_t start = starts[index];
        certain_.of_vertex[start] = search_from(ball, arcs, start, query.hops);
        for (Group& group : groups_)
          group.of_vertex[start] = {group.of_vertex[start].passing, 0, 0, 0};
      });
}

double PathSample::variance_factor() const {
  return (1 - 1.0 / groups()) * (1 - quotient(size_, population_));
}

PathTotals PathSample::totals(std::optional<int> without_group) const {
  PathTotals totals{.pairs_at{certain_.pairs_at.begin(), certain_.pairs_at.end()}};
  for (const VertexTally& tally : certain_.of_vertex) {
    totals.passing.push_back(tally.passing.value());
    totals.reached.push_back(tally.sources);
    totals.distance_sums.push_back(static_cast<double>(tally.distance_sum));
    totals.degree_sums.push_back(static_cast<double>(tally.degree_sum));
    totals.farthest.push_back(tally.farthest);
  }
  const double scale =
      quotient(population_, size_ - (without_group ? groups_[*without_group].size : 0));
  for (int index = 0; index < groups(); ++index) {
    if (index == without_group) continue;
    const Group& group = groups_[index];
    for (std::size_t vertex = 0; vertex < group.of_vertex.size(); ++vertex) {
      const Share& share = group.of_vertex[vertex];
      totals.passing[vertex] += scale * share.passing;
      totals.reached[vertex] += scale * share.reached;
      totals.distance_sums[vertex] += scale * share.distance_sum;
      totals.degree_sums[vertex] += scale * share.degree_sum;
    }
    for (std::size_t hops = 0; hops < group.pairs_at.size(); ++hops) {
      totals.pairs_at[hops] += scale * static_cast<double>(group.pairs_at[hops]);
    }
  }
  return totals;
}

}  // namespace gapless
