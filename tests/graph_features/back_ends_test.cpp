#include "support/back_ends.hpp"

#include "backends/reference/reference.hpp"
#include "graph_features/features_on.hpp"
#include "graphs.hpp"

namespace gapless::testing {
namespace {

class GraphsOn : public OnBackEnd {
 protected:
  void expect_as_reference(const EdgeList& graph, const GraphFeatureOptions& options = {},
                           std::int64_t memory = 0) {
    const auto expected =
        as_lists(graph_features_on(open_reference_device().get(), {}, options, graph));
    const auto found = as_lists(
        graph_features_on(&device(), {.device = kind(), .memory = memory}, options, graph));
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t list = 0; list < found.size(); ++list) {
      ASSERT_EQ(found[list].values.size(), expected[list].values.size()) << found[list].name;
      EXPECT_EQ(found[list].exactness, expected[list].exactness) << found[list].name;
      // The groups of a sample are kept in single precision.
      const double tolerance = found[list].exactness == Exactness::estimate ? 1e-6 : 1e-11;
      for (std::size_t index = 0; index < found[list].values.size(); ++index) {
        const double value = expected[list].values[index];
        ASSERT_NEAR(found[list].values[index], value, tolerance * (1 + std::abs(value)))
            << found[list].name << " at " << index;
      }
    }
  }

  DeviceKind kind() { return device().is_host() ? DeviceKind::cpu : DeviceKind::cuda; }
};

TEST_P(GraphsOn, RandomGraphsInPieces) {
  expect_as_reference(random_graph(300, 330, false));
  expect_as_reference(random_graph(300, 600, true), {.hops = 3});
}

TEST_P(GraphsOn, Hubs) {
  expect_as_reference(random_graph(600, 2500, false, 8), {.hops = 1});
  expect_as_reference(random_graph(600, 2500, true, 16));
}

TEST_P(GraphsOn, LongPathsAndGrids) {
  expect_as_reference(grid_graph(1, 300), {.hops = 1000});
  expect_as_reference(grid_graph(6, 60, true));
}

TEST_P(GraphsOn, NextToNothing) {
  for (const bool is_directed : {false, true}) {
    for (const int vertices : {0, 1, 3}) expect_as_reference({vertices, {}, is_directed});
    expect_as_reference({2, {{1, 0}}, is_directed});
  }
}

TEST_P(GraphsOn, GivenPairs) {
  const EdgeList graph = random_graph(50, 400, true, 2);
  expect_as_reference(graph, {.pairs = random_graph(50, 300, true).edges});
  expect_as_reference(graph, {.pairs = std::vector<VertexPair>{}});
}

TEST_P(GraphsOn, ASampleInLittleMemory) {
  const EdgeList graph = random_graph(700, 1200, false);
  expect_as_reference(graph, {.with_pairs = false, .samples = 100}, 1 << 20);
  expect_as_reference(graph, {.only{"betweenness", "volume"}}, 1 << 20);
}

TEST_P(GraphsOn, MorePathsThanADoubleHolds) {
  const EdgeList chain = chain_of_diamonds(2000);
  expect_as_reference(chain, {.only{"betweenness", "closeness"}, .samples = 6});
}

TEST_P(GraphsOn, EveryRunGivesTheSameBytes) {
  const EdgeList graph = random_graph(600, 2500, false, 8);
  std::unique_ptr<Device> other;
  for (const Instructions instructions : supported_instructions()) {
    if (name_of(instructions) == GetParam()) other = open_cpu_device(3, instructions);
  }
  const auto first = as_lists(graph_features_on(&device(), {.threads = 1}, {}, graph));
  const auto second =
      as_lists(graph_features_on(other ? other.get() : &device(), {.threads = 3}, {}, graph));
  for (std::size_t list = 0; list < first.size(); ++list) {
    EXPECT_TRUE(first[list].values == second[list].values) << first[list].name;
  }
}

INSTANTIATE_TEST_SUITE_P(All, GraphsOn, all_back_ends(), back_end_name);

}  // namespace
}  // namespace gapless::testing
