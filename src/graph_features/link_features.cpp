#include "graph_features/link_features.hpp"

#include <algorithm>
#include <numeric>

#include "graph_features/hop_counts.hpp"
#include "graph_features/spectral_features.hpp"
#include "graph_features/spells.hpp"
#include "kernels/graphs.hpp"

namespace gapless {
namespace {

std::vector<CommonNeighbours> common_neighbours(const GraphJob& job,
                                                std::span<const VertexPair> pairs) {
  const Adjacency& arcs = job.graph.either();
  std::vector<CommonNeighbours> terms(arcs.vertices());
  for (std::int32_t vertex = 0; vertex < arcs.vertices(); ++vertex) {
    terms[vertex] = CommonNeighbours::term_of(arcs.degree(vertex));
  }
  const DeviceArcs device_arcs(job.device, arcs);
  const Mirror<CommonNeighbours> device_terms(job.device, terms);
  std::vector<CommonNeighbours> sums(pairs.size());
  constexpr std::int64_t batch = 1 << 16;
  in_spells(std::ssize(pairs), batch, [&](std::int64_t first, std::int64_t count) {
    report_progress(job.context, "finding common neighbours", quotient(first, std::ssize(pairs)));
    const Mirror<VertexPair> some(job.device, pairs.subspan(first, count));
    const Buffer<CommonNeighbours> found(job.device, count);
    job.device.graphs().find_common(device_arcs.view(), device_terms.data(), some.data(), count,
                                    found.data());
    job.device.download(&sums[first], found.data(), count * sizeof(CommonNeighbours));
  });
  return sums;
}

double jaccard(const Adjacency& arcs, const VertexPair& pair, double common) {
  return quotient(
      common, static_cast<double>(arcs.degree(pair.source) + arcs.degree(pair.target)) - common);
}

void score_pairs(GraphJob& job, std::span<const CommonNeighbours> common) {
  const Adjacency& arcs = job.graph.either();
  const std::vector<VertexPair>& pairs = job.found.pairs;
  const auto score = [&](const std::string& name, auto value_at) {
    job.tabulate(job.found.pair_scores, name, std::ssize(pairs), value_at);
  };
  score("degree_sum",
        [&](auto at) { return arcs.degree(pairs[at].source) + arcs.degree(pairs[at].target); });
  score("common_neighbors", [&](auto at) { return common[at].count; });
  score("jaccard", [&](auto at) { return jaccard(arcs, pairs[at], common[at].count); });
  score("adamic_adar", [&](auto at) { return common[at].adamic_adar; });
  score("resource_allocation", [&](auto at) { return common[at].resource_allocation; });
  score("preferential_attachment",
        [&](auto at) { return arcs.degree(pairs[at].source) * arcs.degree(pairs[at].target); });
  if (!job.wanted.has("hop_count")) return;
  job.keep(job.found.pair_scores,
           {"hop_count",
            job.options.pairs ? hop_counts(job, pairs) : std::vector<double>(pairs.size(), 1)});
}

/// The triangles on each arc of `SimpleGraph::either`.
std::vector<double> triangles_on_arcs(const GraphJob& job, std::span<const VertexPair> edges,
                                      std::span<const CommonNeighbours> common) {
  const Adjacency& arcs = job.graph.either();
  std::vector<double> triangles(arcs.arcs());
  constexpr std::int64_t grain = 1 << 13;
  parallel_ranges(job.threads(), std::ssize(edges), grain,
                  [&](std::int64_t begin, std::int64_t end) {
                    for (std::int64_t edge = begin; edge < end; ++edge) {
                      const auto [source, target] = edges[edge];
                      // Of two opposite edges, one writes for both.
                      const bool has_twin =
                          job.graph.is_directed() && job.graph.out().find(target, source) >= 0;
                      if (common[edge].count == 0 || (has_twin && source > target)) continue;
                      triangles[arcs.find(source, target)] = common[edge].count;
                      triangles[arcs.find(target, source)] = common[edge].count;
                    }
                  });
  return triangles;
}

void describe_triangles(GraphJob& job, std::vector<double> on_arcs) {
  const Adjacency& arcs = job.graph.either();
  job.tabulate(job.found.vertices, "clustering", arcs.vertices(), [&](std::int32_t vertex) {
    const auto first = on_arcs.begin() + arcs.first_arc(vertex);
    const std::int64_t degree = arcs.degree(vertex);
    return quotient(std::accumulate(first, first + degree, 0.0), degree * (degree - 1));
  });
  if (!job.wanted.has("contribution")) return;
  auto weight = on_arcs.begin();
  for (std::int32_t tail = 0; tail < arcs.vertices(); ++tail) {
    for (const std::int32_t head : arcs.heads(tail)) {
      *weight = 1 - jaccard(arcs, {tail, head}, *weight);
      ++weight;
    }
  }
  find_contribution(job, on_arcs);
}

}  // namespace

void find_link_features(GraphJob& job) {
  const bool needs_common =
      job.wanted.has_any({"common_neighbors", "jaccard", "adamic_adar", "resource_allocation"});
  const bool scores_pairs =
      needs_common || job.wanted.has_any({"degree_sum", "preferential_attachment", "hop_count"});
  std::vector<CommonNeighbours> common;
  if (scores_pairs) {
    job.found.pairs = job.options.pairs ? *job.options.pairs : job.graph.distinct_edges();
    if (needs_common) common = common_neighbours(job, job.found.pairs);
    score_pairs(job, common);
  }
  if (!job.wanted.has_any({"clustering", "contribution"})) return;
  if (needs_common && !job.options.pairs) {
    return describe_triangles(job, triangles_on_arcs(job, job.found.pairs, common));
  }
  const std::vector<VertexPair> edges = job.graph.distinct_edges();
  describe_triangles(job, triangles_on_arcs(job, edges, common_neighbours(job, edges)));
}

}  // namespace gapless
