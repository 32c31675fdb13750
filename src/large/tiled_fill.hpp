// A large table filled tile by tile, each as a small table would be. Ranks take tiles in turn.
#pragma once

#include "large/parting.hpp"

namespace gapless {

LargeFill fill_by_tiles(const LargeJob& job, const Parting& parting);

}  // namespace gapless
