#pragma once

#include <span>

#include "gapless/context.hpp"
#include "kernels/device.hpp"
#include "temporal/panel.hpp"

namespace gapless::temporal {

/// The tensor candidate for one group of series. `weights` say how much each series counts.
Panel complete_tensor(const Context& context, Device& device, const Panel& known,
                      std::span<const float> weights, int period, Power power, bool is_fast);

}  // namespace gapless::temporal
