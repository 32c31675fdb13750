#pragma once

#include <functional>

#include "comm/world.hpp"

namespace gapless {

/// Calls `work` on `count` threads that make up one world, of which the caller's is the first.
/// When one throws, the others throw from their next call to that world, and so does this.
void run_on_threads(int count, const std::function<void(World&)>& work);

}  // namespace gapless
