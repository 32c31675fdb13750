#pragma once

#include <memory>

#include "kernels/device.hpp"

namespace gapless {

std::shared_ptr<TensorKernels> make_reference_tensors();

}  // namespace gapless
