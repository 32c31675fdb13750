#pragma once

#include "gapless/loads.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// `link_loads` on a device that is open already.
LoadResult link_loads_on(const Context& context, Device& device, const LoadOptions& options,
                         const Network& network, const Demand& demand);

}  // namespace gapless
