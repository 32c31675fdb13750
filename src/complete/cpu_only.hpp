#pragma once

#include <string>

#include "backends/open_device.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// Notes that interpolation runs on the CPU. A GPU that was asked for is still opened, so that its
/// absence is the same error for every method.
inline void note_cpu_only(const Context& context, FillSummary& summary) {
  summary.device = "cpu";
  if (context.device != DeviceKind::cuda) return;
  summary.warnings.push_back("interpolation has no work for a GPU, so " +
                             open_device(context, 0)->name() + " was not used");
}

}  // namespace gapless
