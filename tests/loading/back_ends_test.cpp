// Paths and loads on each back end, against the reference and against first principles.
#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "backends/reference/reference.hpp"
#include "gapless/error.hpp"
#include "loading/distances.hpp"
#include "loading/link_loads.hpp"
#include "networks.hpp"
#include "support/back_ends.hpp"

namespace gapless::testing {
namespace {

class Paths : public OnBackEnd {
 protected:
  Assignment assign(const Network& network, const Demand& demand, const LoadOptions& options = {},
                    const Context& context = {}) {
    return link_loads_on(context, device(), options, network, demand).assignment;
  }

  /// Of one trip of 12.
  void expect_split(const Network& network, ZonePair pair, const std::vector<double>& loads) {
    expect_loads(assign(network, demand_of(network, {pair}, {12})), loads);
  }

  void expect_as_reference(const Network& network, const Demand& demand) {
    const Assignment wanted =
        link_loads_on({}, *open_reference_device(), {}, network, demand).assignment;
    const Assignment found = assign(network, demand);
    expect_loads(found, wanted.loads.values);
    EXPECT_EQ(found.accounts.unreachable, wanted.accounts.unreachable);
    EXPECT_EQ(found.unreachable_pairs, wanted.unreachable_pairs);
    EXPECT_EQ(found.loads.values, assign(network, demand).loads.values);
  }
};

/// Enough destinations for the loops that differ between instruction sets.
class BundledPaths : public Paths {};

/// By Floyd and Warshall.
DenseMatrix<double> all_distances(const Network& network) {
  const std::int64_t nodes = std::ssize(network.nodes);
  DenseMatrix<double> best{nodes, nodes, std::vector<double>(nodes * nodes, no_path)};
  for (int node = 0; node < nodes; ++node) best(node, node) = 0;
  for (const Link& link : network.links) {
    best(link.source, link.target) = std::min(best(link.source, link.target), link.cost);
  }
  for (int via = 0; via < nodes; ++via) {
    for (int from = 0; from < nodes && network.nodes[via].is_through; ++from) {
      for (int to = 0; to < nodes; ++to) {
        best(from, to) = std::min(best(from, to), best(from, via) + best(via, to));
      }
    }
  }
  return best;
}

TEST_P(Paths, SplitByHopAndNotByPath) {
  // Two of the three paths begin with the link to 1.
  expect_split(network_of(5, {{0, 1, 1}, {0, 2, 1}, {1, 4, 2}, {1, 3, 1}, {3, 4, 1}, {2, 4, 2}}),
               {0, 4}, {6, 6, 3, 3, 3, 6});
  expect_split(network_of(2, {{0, 1, 2}, {0, 1, 2}, {0, 1, 3}, {0, 0, 0}}), {0, 1}, {6, 6, 0, 0});
}

TEST_P(Paths, TieDespiteRounding) {
  expect_split(network_of(3, {{0, 1, 0.1}, {1, 2, 0.2}, {0, 2, 0.3}}), {0, 2}, {6, 6, 6});
  expect_split(network_of(3, {{0, 1, 0.1}, {1, 2, 0.2}, {0, 2, 0.3000000001}}), {0, 2},
               {12, 12, 0});
  expect_split(network_of(4, {{0, 1, 0}, {1, 2, 0.1}, {2, 3, 0.2}, {0, 3, 0.3}}), {0, 3},
               {6, 6, 6, 6});
}

TEST_P(Paths, CrossFreeLinksWithoutCircling) {
  expect_split(network_of(3, {{0, 1, 0}, {1, 2, 1}, {0, 2, 1}}), {0, 2}, {6, 6, 6});
  const Network ring = network_of(5, {{0, 1, 1}, {1, 2, 0}, {2, 3, 0}, {3, 1, 0}, {3, 4, 1}});
  expect_split(ring, {0, 4}, {12, 12, 12, 0, 12});
  expect_split(ring, {0, 2}, {12, 12, 0, 0, 0});
  // Beside the last link, the others cost nothing that a double can show.
  expect_split(network_of(4, {{0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {2, 1, 1}, {2, 3, 1e20}}), {0, 3},
               {12, 0, 12, 0, 12});
}

TEST_P(Paths, AvoidNodesThatMayNotBePassed) {
  Network network = network_of(4, {{0, 1, 1}, {1, 2, 1}, {0, 3, 5}, {3, 2, 5}});
  expect_split(network, {0, 2}, {12, 12, 0, 0});
  for (const int zone : {0, 1, 2}) network.nodes[zone].is_through = false;
  expect_split(network, {0, 2}, {0, 0, 12, 12});
}

TEST_P(Paths, NeedNoLinks) {
  const Network network = network_of(2, {});
  EXPECT_EQ(assign(network, demand_of(network, {{0, 1}}, {3})).accounts.unreachable, 3);
}

TEST_P(Paths, AreCheapestAndLoseNothing) {
  constexpr int nodes = 40;
  const std::vector<std::vector<double>> kinds{{1, 2, 3}, {0, 0, 1, 2}, {0}, {1, 1, 3, 1e3, 1e6}};
  for (int seed = 0; seed < 24; ++seed) {
    Dice dice(seed);
    const Network network = random_network(dice, nodes, 60 + 5 * seed, kinds[seed % kinds.size()]);
    const DenseMatrix<double> best = all_distances(network);
    std::vector<std::int32_t> origins(nodes);
    std::iota(origins.begin(), origins.end(), 0);
    EXPECT_EQ(distances_from({}, device(), network, origins).values, best.values);

    const Assignment found =
        assign(network, demand_of(network, {}, std::vector<double>(best.values.size(), 1)));
    std::vector<double> surplus(nodes);
    double least_cost = 0;
    for (int cell = 0; cell < nodes * nodes; ++cell) {
      if (best.values[cell] == no_path) continue;
      least_cost += best.values[cell];
      ++surplus[cell / nodes];
      --surplus[cell % nodes];
    }
    for (int link = 0; link < found.loads.columns; ++link) {
      surplus[network.links[link].source] -= found.loads(0, link);
      surplus[network.links[link].target] += found.loads(0, link);
    }
    for (const double left : surplus) ASSERT_NEAR(left, 0, 1e-9) << "with seed " << seed;
    EXPECT_NEAR(found.total_cost, least_cost, 1e-12 * least_cost);
    EXPECT_EQ(found.unreachable_pairs, std::ranges::count(best.values, no_path));
  }
}

TEST_P(Paths, LoadAsTheReferenceDoes) {
  int seed = 0;
  for (const int steps : {1, 2, 7, 150}) {
    for (const std::vector<double>& costs : {std::vector{0.1, 0.2, 0.3}, {0, 0, 0.1, 0.2, 0.3}}) {
      Dice dice(++seed);
      const Network network = random_network(dice, 300, 900, costs);
      expect_as_reference(network, random_demand(dice, network, 300 / steps, 3000 / steps, steps));
    }
  }
}

TEST_P(Paths, LoadMoreDestinationsThanThereAreCrews) {
  Dice dice(1);
  Network network = random_network(dice, 1200, 3600, {0, 1, 2, 3, 4, 5});
  for (int spoke = 1; spoke < 50; ++spoke) {
    network.links.push_back({0, spoke, 1});
    network.links.push_back({spoke + 50, 0, 1});
  }
  expect_as_reference(network, random_demand(dice, network, 1200, 6000, 1));
  expect_as_reference(network, random_demand(dice, network, 1200, 1200, 1));
}

TEST_P(Paths, LoadAWholeMatrixAsItsListedPairs) {
  constexpr int zones = 403;  // Their trips reach a GPU in several runs, on two threads.
  Dice dice(9);
  const Network network = random_network(dice, zones, 1200, {1, 2, 3});
  const Demand listed = [&] {
    Demand demand = random_demand(dice, network, zones, zones * zones, 2);
    for (int pair = 0; pair < zones * zones; ++pair)
      demand.pairs[pair] = {pair / zones, pair % zones};
    std::ranges::reverse(demand.zones);
    demand.zones[40] = "elsewhere";
    return demand;
  }();
  const Assignment wanted =
      link_loads_on({}, *open_reference_device(), {}, network, listed).assignment;
  const Assignment found = assign(network, {listed.zones, {}, listed.table}, {}, {.threads = 2});
  expect_loads(found, wanted.loads.values);
  EXPECT_EQ(found.unreachable_pairs, wanted.unreachable_pairs);
}

TEST_P(BundledPaths, LoadGridsWithManyTies) {
  const int side = device().is_host() ? 14 : 35;
  Dice dice(7);
  for (const std::vector<double>& costs : {std::vector{0.1}, {0, 0.1, 0.2, 0.3}, {1, 2, 1e20}}) {
    Network network = network_of(side * side, {});
    for (int node = 0; node < side * side; ++node) {
      network.nodes[node].is_through = dice.below(20) > 0;
      for (const int other : {node + 1, node - 1, node + side, node - side}) {
        if (other < 0 || other >= side * side) continue;
        network.links.push_back({node, other, costs[dice.below(std::ssize(costs))]});
      }
    }
    expect_as_reference(network, random_demand(dice, network, side * side, 9000, 1));
  }
}

TEST_P(Paths, LoadDestinationsThatNoOneOrderSuits) {
  // They lie beyond either end of a long road, and those at one end set the order of its nodes.
  constexpr int targets = 128;
  constexpr int nodes = 450;
  Dice dice(8);
  Network network = network_of(nodes, {});
  for (int node = targets + 1; node < nodes; ++node) {
    network.links.push_back({node, node - 1, 1});
    network.links.push_back({node - 1, node, 1});
  }
  for (int target = 0; target < targets; ++target) {
    network.links.push_back(
        {target % 3 == 0 ? targets : nodes - 1, target, target % 3 == 0 ? 1 : 1e4});
  }
  expect_as_reference(network, random_demand(dice, network, targets, 40'000, 1));
}

TEST_P(Paths, LoadNetworksBeyondSharedMemory) {
  Dice dice(2);
  const Network network = random_network(dice, 70'000, 200'000, {0, 1, 1, 2, 2, 3});
  expect_as_reference(network, random_demand(dice, network, 3, 20'000, 1));
  expect_as_reference(network, random_demand(dice, network, 1, 1000, 3));
}

TEST_P(Paths, StayWithinTheMemoryAllowed) {
  Dice dice(3);
  const Network network = random_network(dice, 200, 700, {1, 2, 3});
  const Demand demand = random_demand(dice, network, 200, 20'000, 20);
  constexpr std::int64_t allowed = 200'000;
  const std::size_t held = device().peak_bytes();
  const Assignment found = assign(network, demand, {}, {.memory = allowed});
  EXPECT_LE(device().peak_bytes(), held + allowed);
  const Assignment wanted = assign(network, demand);
  expect_loads(found, wanted.loads.values);
  EXPECT_EQ(found.unreachable_pairs, wanted.unreachable_pairs);
  EXPECT_THROW(assign(network, demand, {}, {.memory = 20'000}), Error);
}

TEST_P(Paths, ReachBraessEquilibrium) {
  // Two links cost next to load / 100, two cost 45, and the short cut between them nothing.
  const Link narrow{.cost = 1e-8, .capacity = 1e-6, .alpha = 1, .beta = 1};
  Network network = network_of(4, {narrow, {1, 3, 45}, {0, 2, 45}, narrow, {1, 2, 0}});
  network.links[0].target = 1;
  network.links[3].source = 2;
  network.links[3].target = 3;
  const LoadOptions options{.is_equilibrium = true, .gap = 1e-10, .failed = {4}};
  const Demand demand = demand_of(network, {{0, 3}}, {4000, 0, 6000});
  const LoadResult result = link_loads_on({}, device(), options, network, demand);
  expect_loads(result.before.value_or(Assignment{}),
               {4000, 0, 0, 4000, 4000, 0, 0, 0, 0, 0, 4500, 1500, 1500, 4500, 3000}, 1e-6);
  expect_loads(result.assignment,
               {2000, 2000, 2000, 2000, 0, 0, 0, 0, 0, 0, 3000, 3000, 3000, 3000, 0}, 1e-6);
  EXPECT_NEAR(result.assignment.total_cost, 4000 * 65 + 6000 * 75, 1e-2);
}

TEST_P(Paths, LeaveNoTripACheaperWayAtEquilibrium) {
  Dice dice(4);
  Network network = random_network(dice, 40, 160, {0, 1, 2, 3, 5});
  for (Link& link : network.links) {
    link.capacity = 20 + dice.below(40);
    link.beta = std::array{0.5, 1.0, 2.5, 4.0}[dice.below(4)];
    link.fixed_cost = dice.below(2);
  }
  const Demand demand = demand_of(network, {}, std::vector<double>(std::size_t{40} * 40, 1));
  // The second takes its destinations in several batches.
  for (const std::int64_t memory : {0, 34'000}) {
    const Assignment found =
        assign(network, demand, {.is_equilibrium = true, .gap = 1e-5}, {.memory = memory});
    Network loaded = network;
    double paid = 0;
    for (int index = 0; index < found.loads.columns; ++index) {
      Link& link = loaded.links[index];
      const double used = found.loads(0, index) / link.capacity.value_or(0);
      link.cost = link.cost * (1 + link.alpha * std::pow(used, link.beta)) + link.fixed_cost;
      paid += link.cost * found.loads(0, index);
    }
    double least = 0;
    for (const double best : all_distances(loaded).values) least += best == no_path ? 0 : best;
    EXPECT_NEAR(1 - least / paid, found.convergence.value_or(Convergence{}).gap, 1e-12);
    EXPECT_LE(1 - least / paid, 1e-5);
    EXPECT_EQ(found.accounts.assigned + found.accounts.unreachable, 40 * 39);
  }
}

INSTANTIATE_TEST_SUITE_P(BackEnds, Paths, ::testing::Values("baseline", "cuda"), back_end_name);
INSTANTIATE_TEST_SUITE_P(BackEnds, BundledPaths, all_back_ends(), back_end_name);

}  // namespace
}  // namespace gapless::testing
