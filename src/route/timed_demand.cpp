#include "route/timed_demand.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "table/time_zone.hpp"

namespace gapless {
namespace {

/// The slot of a time, counted from the start, and negative before it.
class SlotFinder {
 public:
  explicit SlotFinder(const RouteOptions& options) : options_(options) {
    if (options.period && !options.zone.empty()) zone_ = TimeZone::named(options.zone);
  }

  double operator()(double time) const {
    double since = time - options_.start + slot_tolerance * options_.slot;
    if (zone_ && std::isfinite(time)) {
      since += zone_->era_at(time).offset - zone_->era_at(options_.start).offset;
    }
    if (options_.period) since -= std::floor(since / *options_.period) * *options_.period;
    return std::floor(since / options_.slot);
  }

 private:
  const RouteOptions& options_;
  std::optional<TimeZone> zone_;
};

bool is_of(const PlacedTrip& trip, const TimedPair& pair) {
  return trip.source == pair.source && trip.target == pair.target;
}

}  // namespace

std::vector<PlacedTrip> place_trips(const RouteOptions& options, const Trips& trips,
                                    const TripNodes& nodes_of, std::vector<TripFate>& fates) {
  const SlotFinder slot_of(options);
  std::vector<PlacedTrip> placed;
  const auto fate_of = [&](const Trip& trip) {
    const std::optional<ZonePair> ends = nodes_of(trip);
    const double slot = slot_of(trip.time);
    if (!ends) return TripFate::unknown;
    if (trip.value < 0 || !std::isfinite(trip.value)) return TripFate::no_value;
    if (std::isnan(slot) || slot < 0 || slot >= options.horizon) return TripFate::outside;
    if (ends->source == ends->target) return TripFate::intrazonal;
    placed.push_back(
        {ends->source, ends->target, static_cast<std::int32_t>(slot), std::ssize(fates)});
    return TripFate::used;
  };
  for (const Trip& trip : trips.list) fates.push_back(fate_of(trip));
  std::ranges::sort(placed);
  return placed;
}

std::vector<TimedPair> timed_pairs(const Trips& trips, const std::vector<PlacedTrip>& placed) {
  std::vector<TimedPair> pairs;
  for (const PlacedTrip& trip : placed) {
    if (pairs.empty() || !is_of(trip, pairs.back())) pairs.push_back({trip.source, trip.target});
    std::vector<Departure>& departures = pairs.back().departures;
    if (departures.empty() || departures.back().slot != trip.slot)
      departures.push_back({trip.slot});
    departures.back().value += trips.list[trip.number].value;
  }
  return pairs;
}

void settle_fates(const std::vector<PlacedTrip>& placed, const std::vector<TimedPair>& pairs,
                  std::int32_t horizon, std::vector<TripFate>& fates) {
  auto pair = pairs.begin();
  for (const PlacedTrip& trip : placed) {
    if (!is_of(trip, *pair)) ++pair;
    if (trip.slot + pair->distance <= horizon) continue;
    fates[trip.number] = std::isinf(pair->distance) ? TripFate::unreachable : TripFate::late;
  }
}

DenseMatrix<double> pickups_of(const RouteOptions& options, const Trips& trips,
                               const TripNodes& nodes_of, const std::vector<TripFate>& fates,
                               std::int64_t nodes) {
  const SlotFinder slot_of(options);
  DenseMatrix<double> pickups{options.horizon, nodes, std::vector<double>(options.horizon * nodes)};
  for (std::size_t number = 0; number < fates.size(); ++number) {
    const Trip& trip = trips.list[number];
    const std::optional<ZonePair> ends = nodes_of(trip);
    if (!ends || fates[number] <= TripFate::outside) continue;
    pickups(static_cast<std::int64_t>(slot_of(trip.time)), ends->source) += trip.value;
  }
  return pickups;
}

Demand demand_of(const LabelIndex& ids, const std::vector<TimedPair>& pairs, std::int32_t horizon) {
  Demand demand{ids.labels()};
  SparseMatrix cells{.rows = horizon, .row_starts = std::vector<std::int64_t>(horizon + 1)};
  for (const TimedPair& pair : pairs) {
    for (const Departure& departure : pair.departures) ++cells.row_starts[departure.slot + 1];
  }
  std::partial_sum(cells.row_starts.begin(), cells.row_starts.end(), cells.row_starts.begin());
  cells.column_indices.resize(cells.row_starts.back());
  cells.values.resize(cells.row_starts.back());
  std::vector<std::int64_t> next = cells.row_starts;
  for (const TimedPair& pair : pairs) {
    if (pair.departures.empty()) continue;
    for (const auto& [slot, value] : pair.departures) {
      cells.column_indices[next[slot]] = static_cast<std::int32_t>(cells.columns);
      cells.values[next[slot]++] = value;
    }
    demand.pairs.push_back({pair.source, pair.target});
    ++cells.columns;
  }
  demand.table.values = std::move(cells);
  return demand;
}

}  // namespace gapless
