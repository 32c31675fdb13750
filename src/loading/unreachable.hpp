#pragma once

#include "gapless/loads.hpp"
#include "loading/loader.hpp"

namespace gapless {

/// Divides what was sent into assigned and unreachable, and lists the pairs of the second kind.
void settle_accounts(const Context& context, const DeviceGraph& graph, const JoinedDemand& demand,
                     const Arrivals& arrivals, Assignment& assignment);

}  // namespace gapless
