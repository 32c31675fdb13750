#pragma once

#include <memory>

#include "backends/cpu/engine.hpp"
#include "kernels/device.hpp"

namespace gapless {

std::shared_ptr<FrameKernels> make_cpu_frames(const Engine& engine);

}  // namespace gapless
