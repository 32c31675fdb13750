#pragma once

#include <memory>

#include "backends/cpu/engine.hpp"
#include "kernels/device.hpp"

namespace gapless {

std::shared_ptr<GraphKernels> make_cpu_graphs(const Engine& engine);

}  // namespace gapless
