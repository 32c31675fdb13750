#pragma once

#include <memory>

#include "backends/cpu/engine.hpp"
#include "kernels/paths.hpp"

namespace gapless {

std::shared_ptr<PathKernels> make_cpu_paths(const Engine& engine);

}  // namespace gapless
