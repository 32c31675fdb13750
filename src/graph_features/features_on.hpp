#pragma once

#include "gapless/graph_features.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// `graph_features` on a device that is open already. If that is null, `context` chooses one.
GraphFeatures graph_features_on(Device* device, const Context& context,
                                const GraphFeatureOptions& options, const EdgeList& list);

}  // namespace gapless
