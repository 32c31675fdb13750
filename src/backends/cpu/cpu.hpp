// The CPU back end: threads and vector instructions. Work is cut by the shape of the problem
// alone and summed in a fixed order, so the number of threads never changes a result.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "kernels/device.hpp"

namespace gapless {

enum class Instructions { baseline, avx2, avx512 };

std::string_view name_of(Instructions instructions);

/// Those that this processor can run, the fastest last.
std::vector<Instructions> supported_instructions();

/// The fastest, unless the environment variable GAPLESS_SIMD names another.
Instructions chosen_instructions();

std::unique_ptr<Device> open_cpu_device(int threads, Instructions instructions);

}  // namespace gapless
