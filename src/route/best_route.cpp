// The taxi case of the paper on network mapping: trips become timed demand, that is mapped onto the
// links of a time-expanded network, and the route is the longest path there.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/require.hpp"
#include "mapping/device_mapping.hpp"
#include "route/importance.hpp"
#include "route/longest_path.hpp"
#include "route/tiled_sums.hpp"
#include "route/timed_demand.hpp"
#include "scale/budget.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

void check(const RouteOptions& options, const Network& network) {
  const auto is_length = [](double time) { return time > 0 && std::isfinite(time); };
  require_option(is_length(options.slot), "--slot must be above 0");
  require_option(is_length(options.cost_unit), "--cost-unit must be above 0");
  require_option(std::isfinite(options.start), "--start must be a time");
  require_option(options.horizon >= 1, "--horizon must be at least one slot");
  require_option(
      !options.period || (is_length(*options.period) &&
                          options.horizon <= *options.period / options.slot + slot_tolerance),
      "--period must be at least as long as --horizon");
  require_option(
      (options.horizon + 1.0) * static_cast<double>(network.links.size() + 1) <
          std::numeric_limits<std::int32_t>::max(),
      "slots times links must stay under 2^31; give a longer --slot or a shorter --horizon");
}

/// Throws if what is held throughout does not fit. A batch takes some of the rest.
std::int64_t batch_size(const Context& context, const RouteOptions& options, const Network& network,
                        const Trips& trips) {
  constexpr std::int64_t bytes_per_item = 16;
  constexpr std::int64_t least = 1 << 12;
  constexpr std::int64_t most = 1 << 24;
  const std::int64_t held = TiledSums::bytes_for(options.horizon * std::ssize(network.links)) +
                            (options.horizon + 1LL) * (16 * std::ssize(network.nodes) + 64) +
                            200 * std::ssize(trips.list);
  const std::int64_t budget = host_budget(context);
  require_memory("this route, with a weight for each link in each slot,",
                 held + least * bytes_per_item, budget);
  const std::int64_t room = context.memory > 0 ? std::min(context.memory, budget) : budget;
  return std::clamp((room - held) / bytes_per_item, least, most);
}

std::vector<std::string> warnings_of(const RouteOptions& options, const Network& network,
                                     const RouteResult& result) {
  std::vector<std::string> warnings;
  const auto brief = std::ranges::count_if(network.links, [&](const Link& link) {
    return travel_time(link, options) < options.slot / 4;
  });
  if (2 * brief > std::ssize(network.links)) {
    warnings.emplace_back(
        "most links take under a quarter of a slot, and each counts as a whole one; give a shorter "
        "--slot, or the unit of their costs with --cost-unit");
  }
  const auto endless = std::ranges::count_if(network.links, [&](const Link& link) {
    return travel_time(link, options) > options.slot * options.horizon;
  });
  if (2 * endless > std::ssize(network.links)) {
    warnings.emplace_back(
        "most links take longer than the whole route; give a longer --horizon, or the unit of "
        "their costs with --cost-unit");
  }
  if (result.value > 0) return warnings;
  const auto some_are = [&](TripFate fate) { return std::ranges::count(result.fates, fate) > 0; };
  if (!some_are(TripFate::used) && (some_are(TripFate::outside) || some_are(TripFate::late))) {
    warnings.emplace_back(
        options.period ? "no trip begins and ends within the horizon; give a longer --horizon"
                       : "no trip begins and ends within the horizon; check --start and --horizon, "
                         "or learn from other days with --period 1d or 1w");
  } else {
    warnings.push_back(
        fmt::format("no trip can be joined from {} within the horizon", excerpt(options.from)));
  }
  return warnings;
}

}  // namespace

RouteResult best_route(const Context& context, const RouteOptions& options, const Network& network,
                       const Trips& trips) {
  check(options, network);
  LabelIndex ids;
  for (const Node& node : network.nodes) {
    if (const std::int32_t next = ids.size(); ids.add(node.id) != next) {
      throw Error(ErrorKind::bad_input, "two nodes have the id " + excerpt(node.id));
    }
  }
  const auto node_of = [&](const std::string& id, std::string_view option) {
    if (const auto node = ids.find(id)) return *node;
    throw Error(ErrorKind::bad_option, fmt::format("{} names {}, but the nodes are {}", option,
                                                   excerpt(id), excerpts(ids.labels())));
  };
  const std::int32_t from = node_of(options.from, "--from");
  const auto to = options.to ? std::optional(node_of(*options.to, "--to")) : std::nullopt;
  const std::int64_t batch = batch_size(context, options, network, trips);
  const SlotNetwork slots(network, options);

  RouteResult result;
  const TripNodes nodes_of(trips, ids);
  const std::vector<PlacedTrip> placed = place_trips(options, trips, nodes_of, result.fates);
  std::vector<TimedPair> pairs = timed_pairs(trips, placed);
  const auto device = open_for_mapping(context);
  result.device = device->name();
  result.importance = link_importance(context, *device, slots, {options.counts_once, batch}, pairs);
  settle_fates(placed, pairs, options.horizon, result.fates);
  result.demand = demand_of(ids, pairs, options.horizon);

  const DenseMatrix<double> pickups =
      options.seeks_pickups ? pickups_of(options, trips, nodes_of, result.fates, ids.size())
                            : DenseMatrix<double>();
  const Gains gains{options.seeks_pickups ? pickups : result.importance, options.seeks_pickups};
  result.stops = longest_path(context, slots, gains, from, to);
  require_option(
      !result.stops.empty(),
      fmt::format("no route leads from {} to {} within the horizon; give a longer --horizon",
                  excerpt(options.from), excerpt(options.to.value_or(""))));
  for (const RouteStop& stop : result.stops) result.value += stop.weight;
  result.warnings = warnings_of(options, network, result);
  return result;
}

}  // namespace gapless
