#pragma once

#include <memory>

#include "kernels/products.hpp"

namespace gapless {

std::unique_ptr<ProductKernels> make_cpu_products(int threads);

}  // namespace gapless
