#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/products.hpp"

namespace gapless::cuda {

std::unique_ptr<ProductKernels> make_products(Gpu& gpu);

}  // namespace gapless::cuda
