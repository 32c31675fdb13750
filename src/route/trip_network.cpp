#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/require.hpp"
#include "route/trip_nodes.hpp"

namespace gapless {

Network network_of(const Trips& trips, std::span<const Node> nodes, int fewest_trips) {
  require_option(fewest_trips >= 1, "--min-trips must be at least 1");
  Network network;
  LabelIndex ids;
  const auto add = [&](const Node& node) {
    if (!node.id.empty() && ids.add(node.id) == std::ssize(network.nodes)) {
      network.nodes.push_back(node);
    }
  };
  std::ranges::for_each(nodes, add);
  if (nodes.empty()) {
    std::vector<std::string> zones = trips.zones;
    // Shorter ids go first, so that numbers are in their order.
    std::ranges::sort(zones, {}, [](std::string_view id) { return std::pair(id.size(), id); });
    for (const std::string& zone : zones) add({zone});
  }

  const TripNodes nodes_of(trips, ids);
  std::vector<std::tuple<std::int32_t, std::int32_t, double>> rides;
  for (const Trip& trip : trips.list) {
    const std::optional<ZonePair> ends = nodes_of(trip);
    if (ends && ends->source != ends->target && trip.end - trip.time >= 0) {
      rides.emplace_back(ends->source, ends->target, trip.end - trip.time);
    }
  }
  std::ranges::sort(rides);
  for (auto first = rides.begin(); first != rides.end();) {
    const std::int32_t source = std::get<0>(*first);
    const std::int32_t target = std::get<1>(*first);
    const auto count =
        std::upper_bound(first, rides.end(), std::tuple(source, target, HUGE_VAL)) - first;
    const double median = (std::get<2>(first[(count - 1) / 2]) + std::get<2>(first[count / 2])) / 2;
    if (count >= fewest_trips) network.links.push_back({source, target, median});
    first += count;
  }
  return network;
}

}  // namespace gapless
