#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/hashed.hpp"

namespace gapless::cuda {

std::unique_ptr<HashedKernels> make_hashed(Gpu& gpu);

}  // namespace gapless::cuda
