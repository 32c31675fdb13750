#include "route/slot_network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gapless/error.hpp"

namespace gapless {

SlotNetwork::SlotNetwork(const Network& given, const RouteOptions& options)
    : network{given.nodes},
      horizon(options.horizon),
      leaving(given.nodes.size()),
      entering(given.nodes.size()) {
  for (const Link& link : given.links) {
    const auto number = static_cast<std::int32_t>(network.links.size());
    const double slots = travel_time(link, options) / options.slot;
    if (std::min(link.source, link.target) < 0 ||
        std::max(link.source, link.target) >= std::ssize(given.nodes) || !(slots >= 0)) {
      throw Error(
          ErrorKind::bad_input,
          fmt::format("link {} needs two of the network's nodes, and a cost of 0 or more", number));
    }
    // All links that outlast the horizon are as good as each other.
    network.links.push_back({link.source, link.target,
                             std::clamp(std::ceil(slots - slot_tolerance), 1.0, horizon + 1.0)});
    leaving[link.source].push_back(number);
    entering[link.target].push_back(
        {number, link.source, slots_of(number), given.nodes[link.source].is_through});
  }
  for (std::vector<std::int32_t>& links : leaving) {
    std::ranges::stable_sort(links, {},
                             [&](std::int32_t link) { return given.links[link].target; });
  }
}

}  // namespace gapless
