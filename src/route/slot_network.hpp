// The time-expanded network, which is never built: it is the same links again in every slot.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/route.hpp"

namespace gapless {

/// Times that differ by less than this share of a slot are the same, as 0.1 + 0.2 and 0.3 are.
constexpr double slot_tolerance = 1e-9;

struct SlotNetwork {
  /// What a walk back over a link needs of it.
  struct Entrance {
    std::int32_t link;
    std::int32_t source;
    std::int32_t slots;
    bool is_through;  ///< Of the source.
  };

  SlotNetwork(const Network& given, const RouteOptions& options);

  [[nodiscard]] std::int32_t slots_of(std::int32_t link) const {
    return static_cast<std::int32_t>(network.links[link].cost);
  }

  Network network;  ///< Each cost is a whole number of slots, and at least 1.
  std::int32_t horizon;
  // The links of each node. Those that leave are in the order of their targets.
  std::vector<std::vector<std::int32_t>> leaving;
  std::vector<std::vector<Entrance>> entering;
};

/// In the unit of the trips' times.
inline double travel_time(const Link& link, const RouteOptions& options) {
  return (link.cost + link.fixed_cost) * options.cost_unit;
}

}  // namespace gapless
