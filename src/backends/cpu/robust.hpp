#pragma once

#include <memory>

#include "backends/cpu/engine.hpp"

namespace gapless {

class RobustKernels;

std::shared_ptr<RobustKernels> make_cpu_robust(const Engine& engine);

}  // namespace gapless
