// tests/cli/test_graph_features.py compares every feature with NetworkX or a plain definition.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "gapless/error.hpp"
#include "graphs.hpp"

namespace gapless::testing {
namespace {

GraphFeatures on_cpu(const EdgeList& graph, const GraphFeatureOptions& options = {},
                     std::uint64_t seed = 0) {
  return graph_features({.device = DeviceKind::cpu, .threads = 2, .seed = seed}, options, graph);
}

TEST(GraphFeatures, EqualComponentsShareTheEigenvectorWithAWarning) {
  const GraphFeatures found = on_cpu({4, {{0, 1}, {2, 3}}}, {.only{"eigenvector"}});
  for (const double value : named(found, "eigenvector").values) EXPECT_NEAR(value, 0.5, 1e-15);
  ASSERT_EQ(found.warnings.size(), 1);
  EXPECT_NE(found.warnings[0].find("2 components"), std::string::npos);
}

TEST(GraphFeatures, CopiesOfAComponentShareEquallyHoweverTheyAreNumbered) {
  constexpr int half = 400;
  EdgeList graph = random_graph(half, 1500, false, 4);
  graph.vertices *= 2;
  for (const VertexPair& edge : std::vector(graph.edges)) {
    graph.edges.push_back({2 * half - 1 - edge.source, 2 * half - 1 - edge.target});
  }
  const GraphFeatures found = on_cpu(graph, {.only{"eigenvector", "authority", "contribution"}});
  for (const FeatureList& list : found.vertices) {
    for (int vertex = 0; vertex < half; ++vertex) {
      ASSERT_NEAR(list.values[vertex], list.values[2 * half - 1 - vertex], 1e-12) << list.name;
    }
  }
}

TEST(GraphFeatures, AHugeHub) {
  constexpr int leaves = 100'000;
  EdgeList star{leaves + 1};
  for (int leaf = 1; leaf <= leaves; ++leaf) star.edges.push_back({leaf, 0});
  const GraphFeatures found =
      on_cpu(star, {.only{"eigenvector", "pagerank", "clustering", "betweenness"}, .samples = 16});
  EXPECT_NEAR(named(found, "eigenvector").values[0], std::sqrt(0.5), 1e-10);
  EXPECT_NEAR(named(found, "pagerank").values[0], (0.85 + 0.15 / (leaves + 1)) / 1.85, 1e-10);
  EXPECT_NEAR(named(found, "betweenness").values[0] / leaves / leaves, 0.5, 1e-4);
  EXPECT_TRUE(found.warnings.empty());
}

TEST(GraphFeatures, ClosenessIsComparableAcrossComponents) {
  const auto found = named(on_cpu({5, {{0, 1}, {1, 2}, {3, 4}}}), "closeness_wf").values;
  EXPECT_EQ(found, (std::vector{1.0 / 3, 0.5, 1.0 / 3, 0.25, 0.25}));
}

TEST(GraphFeatures, RepeatsAndLoopsAreCountedAndMakeNoTriangle) {
  const GraphFeatures found = on_cpu({2, {{1, 0}, {0, 1}, {1, 1}}});
  for (const char* name : {"edge_count", "merged_edges", "loop_count", "max_degree"}) {
    EXPECT_EQ(named(found, name).values[0], 1) << name;
  }
  EXPECT_EQ(named(found, "clustering").values, std::vector(2, 0.0));
  EXPECT_EQ(named(found, "common_neighbors").values, std::vector(1, 0.0));
  EXPECT_TRUE(found.pairs == (std::vector<VertexPair>{{1, 0}}));
}

TEST(GraphFeatures, AGraphWithoutEdgesHasEveryFeatureAndNoNaN) {
  for (const int vertices : {0, 1, 3}) {
    const auto lists = as_lists(on_cpu({vertices}));
    EXPECT_EQ(lists.size(), graph_feature_names().size() + 1);
    for (const FeatureList& list : lists) {
      for (const double value : list.values) EXPECT_TRUE(std::isfinite(value)) << list.name;
    }
  }
}

TEST(GraphFeatures, PathCountsDoNotOverflow) {
  constexpr int links = 1250;
  const auto found = named(on_cpu(chain_of_diamonds(links), {.only{"betweenness"}}), "betweenness");
  for (int link = 0; link < links; ++link) {
    const double across = (4.0 * link + 1) * (4.0 * (links - link) - 3);
    ASSERT_NEAR(found.values[4 * link + 1], across / 3, 1e-11 * across) << link;
  }
}

TEST(GraphFeatures, TheEigenvectorOfALongPathSettles) {
  constexpr int vertices = 2000;
  const auto found = named(on_cpu(grid_graph(1, vertices), {.only{"eigenvector"}}), "eigenvector");
  EXPECT_EQ(found.exactness, Exactness::exact);
  for (int vertex = 0; vertex < vertices; ++vertex) {
    const double angle = std::numbers::pi * (vertex + 1) / (vertices + 1);
    ASSERT_NEAR(found.values[vertex], std::sqrt(2.0 / (vertices + 1)) * std::sin(angle), 1e-9);
  }
}

TEST(GraphFeatures, TheEigenvectorOfAnAcyclicGraphLiesWhereItsLongestPathsEnd) {
  const GraphFeatures found =
      on_cpu({6, {{0, 1}, {0, 2}, {1, 3}, {2, 3}, {2, 4}, {0, 5}}, true}, {.only{"eigenvector"}});
  const std::vector<double> paths{0, 0, 0, 2, 1, 0};
  for (std::size_t vertex = 0; vertex < paths.size(); ++vertex) {
    EXPECT_NEAR(found.vertices[0].values[vertex], paths[vertex] / std::sqrt(5), 1e-15);
  }
  EXPECT_EQ(found.warnings.size(), 1);
}

TEST(GraphFeatures, AnIterationThatDoesNotSettleSaysHowFarOffItIs) {
  // One cycle leads into another. The limit is all on the second, and is neared as 1 / steps.
  const GraphFeatures found =
      on_cpu({4, {{0, 1}, {1, 0}, {1, 2}, {2, 3}, {3, 2}}, true}, {.only{"eigenvector"}});
  const FeatureList& eigenvector = found.vertices[0];
  EXPECT_EQ(eigenvector.exactness, Exactness::estimate);
  EXPECT_NEAR(eigenvector.values[0] / std::sqrt(2) / eigenvector.error, 1, 0.2);
  EXPECT_EQ(found.warnings.size(), 1);
}

TEST(GraphFeatures, TheErrorsOfASampleAreHonest) {
  for (const EdgeList& graph :
       {random_graph(900, 2000, false, 3), random_graph(900, 1500, true), grid_graph(25, 30)}) {
    GraphFeatureOptions options{
        .only{"betweenness", "closeness", "closeness_wf", "k_betweenness", "k_closeness", "volume",
              "expansion", "eccentricity", "diameter"},
        .hops = 8};
    const auto truths = as_lists(on_cpu(graph, options));
    options.samples = 96;
    constexpr int seeds = 12;
    std::vector<double> claimed(truths.size());
    std::vector<double> made(truths.size());
    for (int seed = 0; seed < seeds; ++seed) {
      const auto lists = as_lists(on_cpu(graph, options, seed));
      for (std::size_t list = 0; list < lists.size(); ++list) {
        const std::vector<double>& values = lists[list].values;
        claimed[list] += std::pow(lists[list].error, 2);
        for (std::size_t index = 0; index < values.size(); ++index) {
          const double excess = values[index] - truths[list].values[index];
          if (lists[list].exactness == Exactness::lower_bound) {
            ASSERT_LE(excess, 0) << lists[list].name;
          } else {
            made[list] += excess * excess / static_cast<double>(values.size());
          }
        }
      }
    }
    for (std::size_t list = 0; list < truths.size(); ++list) {
      EXPECT_LE(std::sqrt(made[list]), 1.6 * std::sqrt(claimed[list])) << truths[list].name;
      EXPECT_GE(std::sqrt(made[list]), 0.5 * std::sqrt(claimed[list])) << truths[list].name;
    }
  }
}

TEST(GraphFeatures, OnlyTheWorkThatIsAskedForIsDone) {
  const auto stages_of = [](const GraphFeatureOptions& options) {
    std::set<std::string> stages;
    const auto note = [&](const Progress& progress) { stages.emplace(progress.stage); };
    graph_features({.device = DeviceKind::cpu, .progress = note}, options, grid_graph(5, 6));
    std::string all;
    for (const std::string& stage : stages) all += stage + "; ";
    return all;
  };
  EXPECT_EQ(stages_of({.only{"max_degree", "degree_sum"}}), "sorting edges; ");
  EXPECT_EQ(stages_of({.only{"k_closeness"}}), "following short paths; sorting edges; ");
  EXPECT_EQ(stages_of({.only{"katz"}}), "Katz centrality; sorting edges; ");
  EXPECT_EQ(stages_of({.with_vertices = false, .with_pairs = false}),
            "following all paths; sorting edges; ");
}

TEST(GraphFeatures, BadInputIsRefused) {
  const EdgeList edge{2, {{0, 1}}};
  EXPECT_THROW(on_cpu({2, {{0, 2}}}), Error);
  EXPECT_THROW(on_cpu({-1}), Error);
  EXPECT_THROW(on_cpu(edge, {.only{"rows"}}), Error);
  EXPECT_THROW(on_cpu(edge, {.pairs = std::vector<VertexPair>{{-1, 0}}}), Error);
  EXPECT_THROW(on_cpu(edge, {.hops = 0}), Error);
  EXPECT_THROW(on_cpu(edge, {.samples = 1}), Error);
  EXPECT_THROW(on_cpu(edge, {.katz_alpha = 1}), Error);
  EXPECT_THROW(graph_features({.memory = 1 << 20}, {}, {1'000'000'000}), Error);
}

}  // namespace
}  // namespace gapless::testing
