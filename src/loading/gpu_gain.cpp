#include "loading/gpu_gain.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace gapless {
namespace {

/// The most links that any node is away from `destination`.
std::int32_t depth_around(const Network& network, std::int32_t destination) {
  constexpr std::int32_t none = -1;
  std::vector<std::int32_t> last_inlet(network.nodes.size(), none);
  std::vector<std::int32_t> earlier_inlet(network.links.size());
  for (std::int32_t link = 0; link < std::ssize(network.links); ++link) {
    earlier_inlet[link] = std::exchange(last_inlet[network.links[link].target], link);
  }
  std::vector<std::int32_t> hops(network.nodes.size(), none);
  std::vector<std::int32_t> reached{destination};
  hops[destination] = 0;
  for (std::size_t taken = 0; taken < reached.size(); ++taken) {
    const std::int32_t node = reached[taken];
    for (std::int32_t link = last_inlet[node]; link != none; link = earlier_inlet[link]) {
      const std::int32_t source = network.links[link].source;
      if (hops[source] != none) continue;
      hops[source] = hops[node] + 1;
      reached.push_back(source);
    }
  }
  return hops[reached.back()];
}

}  // namespace

double gpu_gain(const LoadOptions& options, const Network& network, const JoinedDemand& demand,
                int threads) {
  // A GPU gains on the searches, and only where there are many to run side by side.
  constexpr int least_destinations = 256;
  if (demand.destinations() < least_destinations) return 0;
  std::int32_t depth = 0;
  for (const std::int32_t destination : {0, demand.destinations() / 2}) {
    depth = std::max(depth, depth_around(network, demand.node_of(demand.zone_of(destination))));
  }
  // Its rounds visit a link the more often, the deeper the network. At this depth, measured on
  // grids, it is as slow as one core.
  constexpr double even_depth = 10'000;
  const double share_saved = std::max(1 - depth / even_depth * threads, 0.0);

  constexpr double per_link_searched = 400;
  constexpr double usual_iterations = 50;
  const double searches =
      options.is_equilibrium ? usual_iterations * static_cast<double>(demand.steps()) : 1;
  return share_saved * per_link_searched * searches * demand.destinations() *
         static_cast<double>(network.links.size());
}

}  // namespace gapless
