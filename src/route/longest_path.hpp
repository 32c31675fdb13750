#pragma once

#include <optional>
#include <vector>

#include "route/slot_network.hpp"

namespace gapless {

/// What a route gains, with a row for each slot.
struct Gains {
  const DenseMatrix<double>& values;
  bool are_at_nodes = false;  ///< Columns are the nodes where it is, not the links that it takes.
};

/// The stops from `from` in slot 0 to the horizon that gain the most. None if `to` cannot be
/// reached in time.
std::vector<RouteStop> longest_path(const Context& context, const SlotNetwork& slots,
                                    const Gains& gains, std::int32_t from,
                                    std::optional<std::int32_t> to);

}  // namespace gapless
