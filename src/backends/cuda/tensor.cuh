#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"

namespace gapless::tensor_steps {
struct Sorting;
}

namespace gapless::cuda {

std::shared_ptr<TensorKernels> make_tensors(Gpu& gpu);

/// As `TensorKernels::sort`.
bool sort_words(Gpu& gpu, const tensor_steps::Sorting& sorting);

}  // namespace gapless::cuda
