// From trips to demand by slot and pair, with an account of each trip.
#pragma once

#include <cstdint>
#include <vector>

#include "route/importance.hpp"
#include "route/trip_nodes.hpp"

namespace gapless {

struct PlacedTrip {
  std::int32_t source;
  std::int32_t target;
  std::int32_t slot;
  std::int64_t number;

  auto operator<=>(const PlacedTrip&) const = default;
};

/// Gives each trip a fate. Returns, in order, those whose fate still depends on their paths.
std::vector<PlacedTrip> place_trips(const RouteOptions& options, const Trips& trips,
                                    const TripNodes& nodes_of, std::vector<TripFate>& fates);

std::vector<TimedPair> timed_pairs(const Trips& trips, const std::vector<PlacedTrip>& placed);

/// Marks the unreachable and the late trips, once `pairs` have their distances.
void settle_fates(const std::vector<PlacedTrip>& placed, const std::vector<TimedPair>& pairs,
                  std::int32_t horizon, std::vector<TripFate>& fates);

/// The value of the trips that begin in each slot (a row) at each node, wherever they go.
DenseMatrix<double> pickups_of(const RouteOptions& options, const Trips& trips,
                               const TripNodes& nodes_of, const std::vector<TripFate>& fates,
                               std::int64_t nodes);

Demand demand_of(const LabelIndex& ids, const std::vector<TimedPair>& pairs, std::int32_t horizon);

}  // namespace gapless
