#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"

namespace gapless::cuda {

std::shared_ptr<FrameKernels> make_frames(Gpu& gpu);

}  // namespace gapless::cuda
