#include "gapless/graph_features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "backends/open_device.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "graph_features/features_on.hpp"
#include "graph_features/link_features.hpp"
#include "graph_features/path_features.hpp"
#include "graph_features/persistence.hpp"
#include "graph_features/spectral_features.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

std::vector<std::string> graph_names(bool with_vertices, bool with_pairs) {
  std::vector<std::string> names{"vertex_count", "edge_count", "component_count",
                                 "merged_edges", "loop_count", "avg_degree",
                                 "min_degree",   "max_degree", "diameter",
                                 "persistence",  "expansion",  "central_point_dominance"};
  if (with_vertices) {
    names.insert(names.end(),
                 {"degree_centrality", "in_degree", "out_degree", "betweenness", "k_betweenness",
                  "closeness", "closeness_wf", "k_closeness", "eigenvector", "katz", "pagerank",
                  "authority", "hub", "volume", "contribution", "clustering", "eccentricity"});
  }
  if (with_pairs) {
    names.insert(names.end(), {"degree_sum", "hop_count", "common_neighbors", "jaccard",
                               "adamic_adar", "resource_allocation", "preferential_attachment"});
  }
  return names;
}

ChosenFeatures select_graph_features(const GraphFeatureOptions& options) {
  const ChosenFeatures asked(options.only, graph_feature_names(), "a graph");
  std::vector<std::string> names = graph_names(options.with_vertices, options.with_pairs);
  std::erase_if(names, [&](const std::string& name) { return !asked.has(name); });
  // An empty list would stand for all.
  names.emplace_back();
  return {names, names, {}};
}

void check_pairs(std::span<const VertexPair> pairs, std::int64_t vertices, std::string_view kind) {
  const auto stray = std::ranges::find_if(pairs, [=](const VertexPair& pair) {
    return std::min(pair.source, pair.target) < 0 || std::max(pair.source, pair.target) >= vertices;
  });
  if (stray == pairs.end()) return;
  throw Error(ErrorKind::bad_input,
              fmt::format("{} {} joins the vertices {} and {}, but there are {}, numbered from 0",
                          kind, stray - pairs.begin(), stray->source, stray->target, vertices));
}

void check_graph(const Context& context, const GraphFeatureOptions& options, const EdgeList& list) {
  require_option(options.hops >= 1, "--hops must be at least 1");
  require_option(options.samples == 0 || options.samples >= 2, "--samples must be at least 2");
  require_option(options.katz_alpha.value_or(1) > 0, "--katz-alpha must be above 0");
  require_input(
      list.vertices >= 0 && list.vertices < std::numeric_limits<std::int32_t>::max(),
      fmt::format("a graph can have from 0 to 2147483646 vertices, not {}", list.vertices));
  check_pairs(list.edges, list.vertices, "edge");
  if (options.pairs) check_pairs(*options.pairs, list.vertices, "pair");
  const std::int64_t per_vertex = options.with_vertices ? 320 : 200;
  const std::int64_t per_edge = (list.is_directed ? 40 : 24) + (options.with_pairs ? 96 : 0);
  require_memory("this graph", per_vertex * list.vertices + per_edge * std::ssize(list.edges),
                 host_budget(context));
}

void find_degrees(GraphJob& job) {
  const SimpleGraph& graph = job.graph;
  const auto degree = [&](std::int32_t vertex) {
    return graph.out().degree(vertex) + (graph.is_directed() ? graph.in().degree(vertex) : 0);
  };
  std::int64_t least = graph.vertices() > 0 ? degree(0) : 0;
  std::int64_t most = 0;
  for (std::int32_t vertex = 0; vertex < graph.vertices(); ++vertex) {
    least = std::min(least, degree(vertex));
    most = std::max(most, degree(vertex));
  }
  const auto count = [&](const char* name, auto value) {
    job.keep({name, static_cast<double>(value)});
  };
  count("vertex_count", graph.vertices());
  count("edge_count", graph.edges());
  count("component_count", graph.components().all.size());
  count("merged_edges", graph.merged_edges());
  count("loop_count", graph.loops());
  count("avg_degree", quotient(2 * graph.edges(), graph.vertices()));
  count("min_degree", least);
  count("max_degree", most);
  std::vector<FeatureList>& lists = job.found.vertices;
  job.tabulate(lists, "degree_centrality", graph.vertices(), degree);
  job.tabulate(lists, "in_degree", graph.vertices(),
               [&](auto at) { return graph.in().degree(at); });
  job.tabulate(lists, "out_degree", graph.vertices(),
               [&](auto at) { return graph.out().degree(at); });
}

template <class Named>
void put_in_order(std::vector<Named>& features) {
  const std::vector<std::string> names = graph_feature_names();
  std::vector<Named> ordered;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(features, name, &Named::name);
    if (found != features.end()) ordered.push_back(std::move(*found));
  }
  features = std::move(ordered);
}

double graph_operations(const SimpleGraph& graph, const GraphFeatureOptions& options,
                        const ChosenFeatures& wanted) {
  constexpr double per_arc_and_feature = 10'000;
  double operations = path_operations(graph, options, wanted);
  for (const char* name :
       {"eigenvector", "katz", "pagerank", "authority", "contribution", "clustering"}) {
    if (wanted.has(name))
      operations += per_arc_and_feature * static_cast<double>(graph.either().arcs());
  }
  return operations;
}

}  // namespace

std::vector<std::string> graph_feature_names() {
  return graph_names(true, true);
}

GraphFeatures graph_features_on(Device* device, const Context& context,
                                const GraphFeatureOptions& options, const EdgeList& list) {
  const ChosenFeatures wanted = select_graph_features(options);
  check_graph(context, options, list);
  report_progress(context, "sorting edges", 0);
  const SimpleGraph graph(thread_count(context), list);
  const std::unique_ptr<Device> opened =
      device == nullptr ? open_device(context, graph_operations(graph, options, wanted)) : nullptr;
  GraphJob job{context, options, graph, wanted, opened ? *opened : *device};
  job.found.device = job.device.name();
  find_degrees(job);
  // These come before the long searches, since they may refuse an option.
  find_spectral_features(job);
  find_link_features(job);
  find_path_features(job);
  if (wanted.has("persistence")) job.keep(find_persistence(context, graph));
  put_in_order(job.found.scalars);
  put_in_order(job.found.vertices);
  put_in_order(job.found.pair_scores);
  return std::move(job.found);
}

GraphFeatures graph_features(const Context& context, const GraphFeatureOptions& options,
                             const EdgeList& graph) {
  return graph_features_on(nullptr, context, options, graph);
}

}  // namespace gapless
