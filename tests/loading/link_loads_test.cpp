// What `link_loads` makes of the forms that a demand can take, and of bad input.
#include <gtest/gtest.h>

#include "core/cells.hpp"
#include "gapless/error.hpp"
#include "loading/gpu_gain.hpp"
#include "networks.hpp"

namespace gapless::testing {
namespace {

Context on_cpu(int threads = 2) {
  return {.device = DeviceKind::cpu, .threads = threads};
}

std::string refusal(const Network& network, const Demand& demand, const LoadOptions& options = {}) {
  try {
    link_loads(on_cpu(), options, network, demand);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

void expect_mention(const std::string& text, const std::string& part) {
  EXPECT_NE(text.find(part), std::string::npos) << "in: " << text;
}

TEST(LinkLoads, ListUnreachablePairs) {
  const Network network = network_of(4, {{0, 1, 1}, {2, 3, 1}});
  const Demand demand = demand_of(network, {{1, 0}, {0, 3}, {2, 3}, {3, 3}, {3, 0}, {0, 3}},
                                  {1, 60, 5, 2, 0, 0, 1, 30, 5, 2, 0, 10});
  const LoadResult result = link_loads(on_cpu(), {}, network, demand);
  const Assignment& found = result.assignment;
  expect_loads(found, {0, 5, 0, 5});
  EXPECT_EQ(found.accounts.assigned, 10);
  EXPECT_EQ(found.accounts.intrazonal, 4);
  EXPECT_EQ(found.accounts.unreachable, 102);
  ASSERT_EQ(found.unreachable.size(), 2);
  EXPECT_EQ(found.unreachable[0].demand, 100);
  expect_mention(result.warnings.at(0), "0 -> 3, 1 -> 0");
}

TEST(LinkLoads, ListOnlyTheLargestOfVeryManyUnreachablePairs) {
  constexpr std::int64_t nodes = 500;
  const Network network = network_of(nodes, {});
  std::vector<double> values(nodes * nodes, 1);
  values[nodes - 1] = 2;
  const Assignment found =
      link_loads(on_cpu(), {}, network, demand_of(network, {}, values)).assignment;
  EXPECT_EQ(found.unreachable_pairs, nodes * (nodes - 1));
  ASSERT_EQ(found.unreachable.size(), Assignment::listed_pairs);
  EXPECT_EQ(found.unreachable[0].zones.target, nodes - 1);
}

TEST(LinkLoads, JoinZonesById) {
  const Network network{{{"10"}, {"20"}, {"30"}}, {{0, 1, 1}, {1, 2, 1}, {2, 0, 1}}};
  const Demand demand{{"30", "10", "20", "010"},
                      {{0, 1}, {1, 2}, {3, 2}, {3, 3}, {2, 0}},
                      {DenseMatrix<double>{1, 5, {7, 5, 2, 1, hole<>}}}};
  const LoadResult result = link_loads(on_cpu(), {}, network, demand);
  expect_loads(result.assignment, {5, 0, 7});
  EXPECT_EQ(result.assignment.accounts.unknown, 3);
  EXPECT_EQ(result.unknown_zones, std::vector<std::string>{"010"});
  EXPECT_EQ(result.holes, 1);
  expect_mention(result.warnings.at(0), "1 hole");
  expect_mention(result.warnings.at(1), "'010'");
}

TEST(LinkLoads, AreTheSameForEveryFormOfDemand) {
  constexpr int zones = 20;
  constexpr int steps = 140;
  constexpr std::int64_t pairs = std::int64_t{zones} * zones;
  Dice dice(5);
  const Network network = random_network(dice, zones, 50, {1, 2});
  std::vector<double> values(steps * pairs);
  SparseMatrix sparse{steps, pairs, {0}, {}, {}};
  for (int cell = 0; cell < std::ssize(values); ++cell) {
    if (dice.below(30) == 0) {
      sparse.column_indices.push_back(static_cast<std::int32_t>(cell % pairs));
      sparse.values.push_back(values[cell] = dice.below(9));
    }
    if ((cell + 1) % pairs == 0) sparse.row_starts.push_back(std::ssize(sparse.values));
  }
  Demand demand = demand_of(network, {}, values);
  demand.zones[3] = "elsewhere";
  const Assignment wanted = link_loads(on_cpu(), {}, network, demand).assignment;
  for (const bool is_listed : {false, true}) {
    for (int pair = 0; is_listed && pair < pairs; ++pair) {
      demand.pairs.push_back({pair / zones, pair % zones});
    }
    for (const Matrix& form : std::vector<Matrix>{
             sparse, DenseMatrix<float>{steps, pairs, {values.begin(), values.end()}}}) {
      demand.table.values = form;
      const Assignment found = link_loads(on_cpu(), {}, network, demand).assignment;
      expect_loads(found, wanted.loads.values);
      EXPECT_EQ(found.accounts.unknown, wanted.accounts.unknown);
      EXPECT_EQ(found.accounts.unreachable, wanted.accounts.unreachable);
    }
  }
}

TEST(LinkLoads, AreTheSameBytesAtAnyNumberOfThreads) {
  Dice dice(6);
  Network network = random_network(dice, 300, 1200, {0, 1, 2});
  for (Link& link : network.links) link.capacity = 30;
  const Demand demand = random_demand(dice, network, 300, 5000, 2);
  for (const bool is_equilibrium : {false, true}) {
    const LoadOptions options{.is_equilibrium = is_equilibrium, .max_iterations = 4};
    const auto loads = [&](int threads) {
      return link_loads(on_cpu(threads), options, network, demand).assignment.loads.values;
    };
    EXPECT_EQ(loads(1), loads(2));
    EXPECT_EQ(loads(1), loads(8));
  }
}

TEST(LinkLoads, ShowWhatAFailureChanges) {
  const Network network = network_of(4, {{0, 1, 1, 8.0}, {0, 2, 1}, {2, 1, 1}, {1, 3, 1}});
  const Demand demand = demand_of(network, {{0, 1}, {0, 3}}, {4, 2});
  const LoadResult result = link_loads(on_cpu(), {.failed = {0, 3}}, network, demand);
  const Assignment before = result.before.value_or(Assignment{});
  expect_loads(before, {6, 0, 0, 2});
  expect_loads(result.assignment, {0, 4, 4, 0});
  EXPECT_EQ(result.assignment.accounts.unreachable, 2);
  const DenseMatrix<double> shares = utilisation(network, before.loads);
  EXPECT_EQ(shares(0, 0), 0.75);
  EXPECT_TRUE(std::isnan(shares(0, 1)));
}

TEST(LinkLoads, WarnOfAnEquilibriumThatWasNotReached) {
  const Network network = network_of(2, {{0, 1, 1, 1.0}, {0, 1, 2, 1.0}});
  const LoadResult result = link_loads(on_cpu(), {.is_equilibrium = true, .max_iterations = 1},
                                       network, demand_of(network, {{0, 1}}, {5}));
  expect_mention(result.warnings.at(0), "--max-iterations");
}

TEST(LinkLoads, RefuseWhatCannotBeRouted) {
  const Network good = network_of(3, {{0, 1, 1}, {1, 2, 1}});
  const Demand demand = demand_of(good, {{0, 2}}, {1});
  const auto with_link = [](const Link& link) { return network_of(3, {{0, 1, 1}, link}); };
  expect_mention(refusal(with_link({1, 2, -1}), demand), "link 2 (1 -> 2) has the cost -1");
  expect_mention(refusal(with_link({1, 2, hole<>}), demand), "link 2");
  expect_mention(refusal(with_link({1, 3, 1}), demand), "link 2");
  expect_mention(refusal(with_link({1, 2, 1, 0.0}), demand, {.is_equilibrium = true}),
                 "capacity 0");
  expect_mention(refusal(with_link({1, 2, 1, 1e-300}), demand, {.is_equilibrium = true}), "large");
  expect_mention(refusal(good, demand_of(good, {{0, 2}}, {1, -2})), "from 0 to 2 in step 2 is -2");
  expect_mention(refusal(good, demand_of(good, {{0, 3}}, {1})), "3 zones");
  expect_mention(refusal({{{"a"}, {"a"}}, {}}, demand), "'a'");
  expect_mention(refusal(good, demand, {.failed = {2}}), "cannot fail");
  expect_mention(refusal(good, demand, {.gap = 0}), "--gap");
}

TEST(LinkLoads, WantAGpuOnlyForManyDestinationsInAShallowNetwork) {
  constexpr int nodes = 2000;
  Network road = network_of(nodes, {});
  Network tree = road;
  for (int node = 1; node < nodes; ++node) {
    road.links.push_back({node, node - 1, 1});
    tree.links.push_back({node, node / 2, 1});
  }
  const auto gain = [](const Network& network, int targets) {
    Dice dice(1);
    const Demand demand = random_demand(dice, network, targets, 3000, 1);
    return gpu_gain({}, network, {network, demand, 1}, 16);
  };
  EXPECT_GT(gain(tree, 500), 0);
  EXPECT_EQ(gain(tree, 10), 0);
  EXPECT_EQ(gain(road, 500), 0);
}

TEST(LinkLoads, StopWhenAsked) {
  const Network network = network_of(2, {{0, 1, 1}});
  Context context = on_cpu();
  context.should_stop = [] { return true; };
  EXPECT_THROW(link_loads(context, {}, network, demand_of(network, {{0, 1}}, {1})), Error);
}

}  // namespace
}  // namespace gapless::testing
