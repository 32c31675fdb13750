#pragma once

#include <memory>

#include "backends/cpu/engine.hpp"
#include "kernels/low_rank.hpp"

namespace gapless {

template <class T>
std::unique_ptr<LowRankKernels<T>> make_cpu_low_rank(const Engine& engine);

}  // namespace gapless
