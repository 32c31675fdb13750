#pragma once

#include <optional>
#include <vector>

#include "kernels/mapping_tiles.hpp"

namespace gapless {

/// The arrays of `Tiles`, in host memory.
struct TilePlan {
  Tiles shape;
  std::vector<std::uint16_t> slots;
  std::vector<TileRound> rounds;
  std::vector<std::int32_t> first_rounds{0};
  std::vector<TileRun> runs;
  std::vector<std::int32_t> first_runs{0};
  std::vector<std::uint16_t> places;
  std::vector<TilePiece> pieces;
  std::vector<std::int32_t> run_targets;
};

/// Only floats can be tiled, along one rule for each source and without weights. Nothing is
/// returned either if the slots do not fit, or if the workers' loads would be far from even.
std::optional<TilePlan> plan_tiles(int threads, const Rules& rules, ValueType type,
                                   const TileLimits& limits, std::int64_t most_runs);

}  // namespace gapless
