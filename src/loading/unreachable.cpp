#include "loading/unreachable.hpp"

#include <algorithm>
#include <tuple>

#include "loading/distances.hpp"

namespace gapless {
namespace {

void keep_largest(std::vector<UnreachablePair>& pairs) {
  std::ranges::sort(pairs, [](const UnreachablePair& left, const UnreachablePair& right) {
    return std::tie(right.demand, left.zones.source, left.zones.target) <
           std::tie(left.demand, right.zones.source, right.zones.target);
  });
  if (std::ssize(pairs) > Assignment::listed_pairs) pairs.resize(Assignment::listed_pairs);
}

}  // namespace

void settle_accounts(const Context& context, const DeviceGraph& graph, const JoinedDemand& demand,
                     const Arrivals& arrivals, Assignment& assignment) {
  Accounts& accounts = assignment.accounts;
  std::vector<std::int32_t> cut_off;
  std::vector<std::int32_t> nodes;
  for (std::int32_t destination = 0; destination < demand.destinations(); ++destination) {
    if (arrivals.is_cut_off[destination] == 0) {
      accounts.assigned += arrivals.demand[destination];
    } else {
      cut_off.push_back(destination);
      nodes.push_back(demand.node_of(demand.zone_of(destination)));
    }
  }
  std::vector<UnreachablePair>& listed = assignment.unreachable;
  double least_listed = 0;
  for_distances_to(context, graph, nodes, [&](std::int64_t index, std::span<const double> from) {
    for (const auto [zone, amount] : demand.sources_of(cut_off[index])) {
      if (from[demand.node_of(zone)] != no_path) {
        accounts.assigned += amount;
        continue;
      }
      accounts.unreachable += amount;
      ++assignment.unreachable_pairs;
      if (amount > least_listed) listed.push_back({{zone, demand.zone_of(cut_off[index])}, amount});
    }
    if (std::ssize(listed) < 2 * Assignment::listed_pairs) return;
    keep_largest(listed);
    least_listed = listed.back().demand;
  });
  keep_largest(listed);
}

}  // namespace gapless
