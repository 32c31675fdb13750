#pragma once

#include <memory>

#include "kernels/device.hpp"

namespace gapless {

std::shared_ptr<TensorKernels> make_cpu_tensors(int threads);

}  // namespace gapless
