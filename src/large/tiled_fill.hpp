// A large table filled tile by tile, each as a small table would be. Ranks take tiles in turn.
#pragma once

#include "large/large_job.hpp"

namespace gapless {

LargeFill fill_by_tiles(const LargeJob& job);

}  // namespace gapless
