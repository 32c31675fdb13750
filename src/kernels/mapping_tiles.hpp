// A plan that sums a long vector of floats in shared memory, without atomics and without sorting.
//
// A worker takes its values in rounds, and adds each to a slot. No two values of a round have the
// same slot, so a target has as many as it ever has values in one round. At the end, each run of
// one target's slots gives a total.
//
// If the targets are few, every worker has slots for them all, and reads its share of the vector.
// Else each owns a tile of the targets, and the values are exchanged in steps: every worker takes
// a chunk, orders it by owner, and posts the pieces to a buffer small enough to stay in the cache.
#pragma once

#include <cstdint>

#include "kernels/mapping_steps.hpp"

namespace gapless {

namespace tiling {

/// Values move in packs, and every round and piece starts on one.
constexpr int pack_bytes = 16;
constexpr int round_packs = 512;
constexpr int chunk_packs = 1792;
/// The slot or place of a value that goes nowhere.
constexpr std::uint16_t unused = 0xffff;

/// The room for an ordered chunk, in which each piece may end in a part of a pack.
constexpr int staged_packs(int workers) {
  return chunk_packs + workers;
}

}  // namespace tiling

struct TileLimits {
  int workers;                ///< 0 if the device cannot carry out a plan.
  std::int64_t shared_bytes;  ///< For one worker's slots and its ordered chunk.
};

/// Up to `round_packs` packs of the vector, or of what a step posted.
struct alignas(8) TileRound {
  std::int32_t first_pack;
  std::uint16_t step;
  std::uint16_t packs : 15;
  std::uint16_t ends_step : 1;
};

/// The packs of an ordered chunk that one worker gets.
struct alignas(8) TilePiece {
  std::int32_t posted_at;
  std::uint16_t first_pack;
  std::uint16_t packs;
};

struct alignas(4) TileRun {
  std::uint16_t first_slot;
  std::uint16_t slots;

  template <class T>
  [[nodiscard]] constexpr double total(Fold fold, const T* all_slots) const {
    double total = all_slots[first_slot];
    for (int slot = 1; slot < slots; ++slot) {
      total = folds::combine<double>(fold, total, all_slots[first_slot + slot]);
    }
    return total;
  }
};

struct Tiles {
  int workers = 0;
  int most_slots = 0;
  std::int64_t run_count = 0;
  int steps = 0;                ///< 0 if values are not exchanged.
  std::int64_t step_packs = 0;  ///< The room for what one step posts.

  /// For each value of the vector, or of each step's room in turn.
  const std::uint16_t* slots = nullptr;
  /// Worker after worker. Each has at least one in every step.
  const TileRound* rounds = nullptr;
  const std::int32_t* first_rounds = nullptr;
  const TileRun* runs = nullptr;
  const std::int32_t* first_runs = nullptr;

  /// For each value of the vector, where it lies in its ordered chunk. Worker `w` takes chunk
  /// `step * workers + w`; the last step is filled up.
  const std::uint16_t* places = nullptr;
  const TilePiece* pieces = nullptr;  ///< For each chunk and owner.
};

}  // namespace gapless
