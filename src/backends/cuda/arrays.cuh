#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/arrays.hpp"

namespace gapless::cuda {

std::unique_ptr<ArrayKernels> make_arrays(Gpu& gpu);

/// See the members of `ArrayKernels` with the same names.
void transform(Gpu& gpu, const Hartley& hartley, const Array& from, const Array& to);
void inverse_roots(Gpu& gpu, const Array& squares, const Array& roots);

template <class T>
void mask_strips(Gpu& gpu, const steps::MaskStrips<T>& step);

}  // namespace gapless::cuda
