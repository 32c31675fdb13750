#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"

namespace gapless::cuda {

std::shared_ptr<RobustKernels> make_robust(Gpu& gpu);

}  // namespace gapless::cuda
