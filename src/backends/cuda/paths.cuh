#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/paths.hpp"

namespace gapless::cuda {

std::unique_ptr<PathKernels> make_paths(Gpu& gpu);

}  // namespace gapless::cuda
