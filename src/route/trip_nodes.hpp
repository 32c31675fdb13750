#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gapless/error.hpp"
#include "gapless/route.hpp"
#include "table/label_index.hpp"

namespace gapless {

/// Joins the zones of trips to nodes, by id.
class TripNodes {
 public:
  TripNodes(const Trips& trips, const LabelIndex& ids) {
    for (const std::string& zone : trips.zones) nodes_.push_back(ids.find(zone));
  }

  /// Its source and target as nodes; nothing if one of them is none.
  std::optional<ZonePair> operator()(const Trip& trip) const {
    const auto source = node_of(trip.zones.source);
    const auto target = node_of(trip.zones.target);
    return source && target ? std::optional(ZonePair{*source, *target}) : std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<std::int32_t> node_of(std::int32_t zone) const {
    if (zone >= 0 && zone < std::ssize(nodes_)) return nodes_[zone];
    throw Error(ErrorKind::bad_input, "a trip has zone " + std::to_string(zone) +
                                          ", which is no place in the list of zones");
  }

  std::vector<std::optional<std::int32_t>> nodes_;
};

}  // namespace gapless
