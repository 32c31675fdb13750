#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "gapless/loads.hpp"

namespace gapless::testing {

/// Nodes "0", "1" and so on.
inline Network network_of(int nodes, std::vector<Link> links) {
  Network network{{}, std::move(links)};
  for (int node = 0; node < nodes; ++node) network.nodes.push_back({std::to_string(node)});
  return network;
}

/// Zones as the nodes of `network`, with a row of `values` for each step.
inline Demand demand_of(const Network& network, std::vector<ZonePair> pairs,
                        std::vector<double> values) {
  Demand demand{{}, std::move(pairs), {}};
  for (const Node& node : network.nodes) demand.zones.push_back(node.id);
  const std::int64_t zones = std::ssize(demand.zones);
  const std::int64_t columns = demand.pairs.empty() ? zones * zones : std::ssize(demand.pairs);
  const std::int64_t rows = std::ssize(values) / columns;
  demand.table.values = DenseMatrix<double>{rows, columns, std::move(values)};
  return demand;
}

/// Draws from a fixed sequence.
class Dice {
 public:
  explicit Dice(int seed) : random_(seed, 0) {}

  int below(int limit) { return static_cast<int>(random_.bits(thrown_++) % limit); }

 private:
  Random random_;
  std::uint64_t thrown_ = 0;
};

/// Costs come from `costs`. There are loops, parallel links, dead ends and nodes without a link,
/// and one node in ten may not be passed.
inline Network random_network(Dice& dice, int nodes, int links, const std::vector<double>& costs) {
  Network network = network_of(nodes, {});
  for (Node& node : network.nodes) node.is_through = dice.below(10) > 0;
  while (std::ssize(network.links) < links) {
    Link link{dice.below(nodes), dice.below(nodes), costs[dice.below(std::ssize(costs))]};
    network.links.push_back(link);
    if (dice.below(8) == 0) network.links.push_back(link);
    std::swap(link.source, link.target);
    if (dice.below(3) == 0) network.links.push_back(link);
  }
  return network;
}

/// From any node to the first `targets`, with repeated pairs, zeros and holes.
inline Demand random_demand(Dice& dice, const Network& network, int targets, int pairs, int steps) {
  std::vector<ZonePair> listed(pairs);
  for (ZonePair& pair : listed) pair = {dice.below(std::ssize(network.nodes)), dice.below(targets)};
  std::vector<double> values(std::size_t{1} * pairs * steps);
  for (double& value : values) value = dice.below(20) == 0 ? std::nan("") : dice.below(7) * 0.37;
  return demand_of(network, listed, values);
}

inline void expect_loads(const Assignment& found, const std::vector<double>& wanted,
                         double tolerance = 1e-12) {
  ASSERT_EQ(found.loads.values.size(), wanted.size());
  for (std::size_t cell = 0; cell < wanted.size(); ++cell) {
    ASSERT_NEAR(found.loads.values[cell], wanted[cell], tolerance * (1 + wanted[cell]))
        << "at cell " << cell;
  }
  const Accounts& sums = found.accounts;
  EXPECT_NEAR(sums.assigned + sums.intrazonal + sums.unreachable + sums.unknown, sums.demand,
              1e-12 * sums.demand);
}

}  // namespace gapless::testing
