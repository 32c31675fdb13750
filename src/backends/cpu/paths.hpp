#pragma once

#include <memory>

#include "kernels/paths.hpp"

namespace gapless {

std::shared_ptr<PathKernels> make_cpu_paths(int threads);

}  // namespace gapless
