#pragma once

#include <optional>
#include <vector>

#include "route/slot_network.hpp"

namespace gapless {

/// The stops from `from` in slot 0 to the horizon whose links have the largest sum of `weights`,
/// which has a row for each slot. None if `to` cannot be reached in time.
std::vector<Stop> longest_path(const Context& context, const SlotNetwork& slots,
                               const DenseMatrix<double>& weights, std::int32_t from,
                               std::optional<std::int32_t> to);

}  // namespace gapless
