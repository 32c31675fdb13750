// The structure of a graph, in numbers. docs/features.md defines each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/feature.hpp"

namespace gapless {

/// Vertices are numbered from 0.
struct VertexPair {
  std::int32_t source = 0;
  std::int32_t target = 0;

  friend bool operator==(const VertexPair&, const VertexPair&) = default;
};

/// A graph without weights. Loops and repeated edges are counted, and then left out.
struct EdgeList {
  std::int64_t vertices = 0;
  std::vector<VertexPair> edges;
  bool is_directed = false;
};

struct GraphFeatureOptions {
  std::vector<std::string> only;  ///< Names of features; empty means all.
  bool with_vertices = true;      ///< Whether `GraphFeatures::vertices` is wanted.
  bool with_pairs = true;         ///< Whether `GraphFeatures::pair_scores` is.
  /// The pairs to score; if absent, the edges.
  std::optional<std::vector<VertexPair>> pairs;
  /// The reach of `k_betweenness`, `k_closeness`, `volume` and `expansion`.
  int hops = 2;
  /// How many vertices paths are followed from. 0 means all unless the graph is very large, and
  /// at least as many as there are vertices means all: the results are then exact.
  std::int64_t samples = 0;
  /// Must be under 1 over the largest eigenvalue. If absent, 0.1 or 0.9 of that limit.
  std::optional<double> katz_alpha;
};

struct GraphFeatures {
  std::vector<Feature> scalars;
  std::vector<FeatureList> vertices;  ///< A value for each vertex.
  /// Those that were given; or else each edge once, as and where it first came.
  std::vector<VertexPair> pairs;
  std::vector<FeatureList> pair_scores;  ///< A value for each of `pairs`.
  std::vector<FeatureList> by_hops;      ///< `expansion` within 0, 1, 2 and more hops.
  std::int64_t samples = 0;              ///< The sources of the estimates; 0 if there are none.
  double katz_alpha = 0;                 ///< That of `katz`.
  std::string device;
  std::vector<std::string> warnings;
};

/// Every name that `GraphFeatureOptions::only` takes: scalars, then those of vertices and of pairs.
std::vector<std::string> graph_feature_names();

GraphFeatures graph_features(const Context& context, const GraphFeatureOptions& options,
                             const EdgeList& graph);

}  // namespace gapless
