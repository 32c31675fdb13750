#pragma once

#include "gapless/loads.hpp"
#include "loading/joined_demand.hpp"

namespace gapless {

/// What a GPU would save against `threads`, in the unit of `open_device`: the arithmetic that a
/// core does in the same time. The network must have been checked.
double gpu_gain(const LoadOptions& options, const Network& network, const JoinedDemand& demand,
                int threads);

}  // namespace gapless
