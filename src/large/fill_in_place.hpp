#pragma once

#include "backends/open_device.hpp"
#include "gapless/fill_on_gpu.hpp"

namespace gapless {

/// `fill_in_place` on the team's one device, which holds the cells. `table.gpu` only names it.
FilledInPlace fill_in_place_on(const Context& context, const Team& team, const FillOptions& options,
                               const GpuTable& table);

}  // namespace gapless
