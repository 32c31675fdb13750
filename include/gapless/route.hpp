// The route through time and space that follows the most demand.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "gapless/network.hpp"

namespace gapless {

/// All times and lengths of time have one unit, such as seconds.
struct Trip {
  double time = 0;
  ZonePair zones;  ///< Places in `Trips::zones`.
  double value = 1;
  double end = std::numeric_limits<double>::quiet_NaN();  ///< When it arrived, if that is known.
};

struct Trips {
  std::vector<std::string> zones;  ///< Joined by id to a network's nodes.
  std::vector<Trip> list;
};

struct RouteOptions {
  double slot = 1;
  double start = 0;          ///< When slot 0 begins.
  std::int32_t horizon = 0;  ///< In slots.
  std::string from;
  std::optional<std::string> to;
  /// A trip counts at its time of the day or week, if this is their length, whatever its date.
  std::optional<double> period;
  /// The period follows the clock of this zone through summer time. Times are then Unix seconds.
  std::string zone;
  double cost_unit = 1;  ///< The time that a link with a cost of 1 takes.
  /// A trip's value is shared among the links of a path. Otherwise each gets all of it.
  bool counts_once = false;
  /// The route gains the value of all trips that begin where it is, in each slot that finds it at
  /// a node, and not the importance of its links. So waiting gains too.
  bool seeks_pickups = false;
};

/// A trip has the first of these that applies. Only those that are used add to importance.
enum class TripFate : std::uint8_t {
  unknown,   ///< One of its zones is no node.
  no_value,  ///< Its value is NaN or negative.
  outside,   ///< It begins in none of the slots.
  intrazonal,
  unreachable,
  late,  ///< It cannot arrive within the horizon.
  used,
};

/// A place where the driver is at the beginning of a slot.
struct RouteStop {
  std::int32_t slot = 0;
  std::int32_t node = 0;
  std::optional<std::int32_t> link;  ///< The one that is taken next; none for waiting.
  double weight = 0;                 ///< What the route gains here.
};

struct RouteResult {
  double value = 0;                ///< The sum of the stops' weights.
  std::vector<RouteStop> stops;    ///< From slot 0 to the horizon.
  Demand demand;                   ///< The trips that were used, sparse, with a row for each slot.
  DenseMatrix<double> importance;  ///< A row for each slot, and a column for each link.
  std::vector<TripFate> fates;     ///< One for each trip.
  std::string device;
  std::vector<std::string> warnings;
};

/// A link for each pair of zones with at least `fewest_trips` that have an end. Its cost is their
/// median duration. The nodes are `nodes` or, if there are none, the zones in the order of their
/// ids.
Network network_of(const Trips& trips, std::span<const Node> nodes = {}, int fewest_trips = 1);

/// A link takes a whole number of slots, and at least one. Its importance in a slot is the value
/// of the trips that enter it then, on any of their fastest paths. The route is the one whose links
/// have the largest sum. Of equal choices it takes waiting, and then the earliest of the nodes.
RouteResult best_route(const Context& context, const RouteOptions& options, const Network& network,
                       const Trips& trips);

}  // namespace gapless
