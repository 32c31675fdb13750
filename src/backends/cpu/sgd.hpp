#pragma once

#include <memory>

#include "backends/cpu/engine.hpp"
#include "kernels/sgd.hpp"

namespace gapless {

template <class T>
std::unique_ptr<SgdKernel<T>> open_cpu_sgd(const Engine& engine, const CompressedLines<T>& rows,
                                           std::int64_t columns);

}  // namespace gapless
