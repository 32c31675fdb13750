#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "gapless/network.hpp"
#include "loading/device_graph.hpp"

namespace gapless {

/// Calls `use(index, distances)` for each of `destinations` in turn, with the cost of the cheapest
/// path to it from every node.
void for_distances_to(const Context& context, const DeviceGraph& graph,
                      std::span<const std::int32_t> destinations,
                      const std::function<void(std::int64_t, std::span<const double>)>& use);

/// The cost of the cheapest path from each of `origins` (a row) to every node (a column), and
/// infinity where there is none. Costs that are whole numbers give exact sums, up to 2^53.
DenseMatrix<double> distances_from(const Context& context, Device& device, const Network& network,
                                   std::span<const std::int32_t> origins);

}  // namespace gapless
