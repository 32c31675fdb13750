// Puts demand onto the links of a network.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "gapless/network.hpp"

namespace gapless {

struct LoadOptions {
  /// Costs grow with the load, and each time step is brought to the state in which no trip gains
  /// by another path. Otherwise traffic splits evenly over the next hops of its cheapest paths.
  bool is_equilibrium = false;
  /// An equilibrium is reached when trips could save at most this share of their total cost.
  double gap = 1e-4;
  int max_iterations = 10000;        ///< For each time step. Reaching it gives a warning.
  std::vector<std::int32_t> failed;  ///< Places in `Network::links` that carry nothing.
};

/// Sums over all time steps. The last four add up to the first. What touches an unknown zone is
/// `unknown`, even if it stays there.
struct Accounts {
  double demand = 0;
  double assigned = 0;
  double intrazonal = 0;
  double unreachable = 0;
  double unknown = 0;
};

struct UnreachablePair {
  ZonePair zones;
  double demand = 0;  ///< Over all time steps; above 0.
};

/// How near to equilibrium the loads are.
struct Convergence {
  double gap = 0;               ///< The largest of any time step.
  std::int64_t iterations = 0;  ///< Over all time steps.
};

/// What one state of the network makes of the demand.
struct Assignment {
  /// The most pairs that `unreachable` lists.
  static constexpr std::int64_t listed_pairs = 100000;

  DenseMatrix<double> loads;  ///< A row for each time step, and a column for each link.
  Accounts accounts;
  double total_cost = 0;  ///< Load times cost, over all links and time steps.
  std::int64_t unreachable_pairs = 0;
  std::vector<UnreachablePair> unreachable;  ///< Those with the most demand, and the most first.
  std::optional<Convergence> convergence;    ///< At equilibrium.
};

struct LoadResult {
  Assignment assignment;                   ///< Without the failed links.
  std::optional<Assignment> before;        ///< With them, if there are any.
  std::vector<std::string> unknown_zones;  ///< Those that are no node, in the demand's order.
  std::int64_t holes = 0;                  ///< NaNs in the demand.
  std::string device;
  /// About holes, unknown zones, unreachable pairs, and an equilibrium that was not reached.
  std::vector<std::string> warnings;
};

LoadResult link_loads(const Context& context, const LoadOptions& options, const Network& network,
                      const Demand& demand);

/// Each load over its link's capacity; NaN for a link that has none.
DenseMatrix<double> utilisation(const Network& network, const DenseMatrix<double>& loads);

}  // namespace gapless
