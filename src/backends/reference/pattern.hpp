#pragma once

#include <memory>

#include "kernels/device.hpp"

namespace gapless {

std::shared_ptr<PatternKernels> make_reference_patterns();

}  // namespace gapless
