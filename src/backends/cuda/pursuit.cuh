#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/pursuit.hpp"

namespace gapless::cuda {

std::unique_ptr<PursuitKernels> make_pursuit(Gpu& gpu);

}  // namespace gapless::cuda
