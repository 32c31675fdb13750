#pragma once

#include <span>

#include "mapping/tile_plan.hpp"

namespace gapless {

/// Gives a slot to each value of the plan's rounds, and lists the runs. `targets` has the target
/// of each value that a round may name, and `pack` values make a pack. False if some worker would
/// need more than `room` slots.
bool assign_slots(int threads, std::span<const std::int32_t> targets, std::int64_t pack,
                  std::int64_t room, TilePlan& plan);

}  // namespace gapless
