#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"

namespace gapless::cuda {

std::shared_ptr<GraphKernels> make_graphs(Gpu& gpu);

}  // namespace gapless::cuda
