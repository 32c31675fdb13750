#pragma once

#include <cstdint>
#include <span>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"
#include "gapless/network.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// The cost of the cheapest path from each of `origins` (a row) to every node (a column), and
/// infinity where there is none. Costs that are whole numbers give exact sums, up to 2^53.
DenseMatrix<double> distances_from(const Context& context, Device& device, const Network& network,
                                   std::span<const std::int32_t> origins);

}  // namespace gapless
