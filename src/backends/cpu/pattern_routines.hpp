// The inner loops over a pattern's entries. As in routines.hpp, there is no inline code.
#pragma once

#include <cstdint>

namespace gapless {

/// Neighbouring entries, few enough for the nearest cache. A run is one row's share of them.
struct EntryBlock {
  static constexpr int most = 1024;

  const std::int32_t* columns;
  int count;
  int runs;
  std::int32_t run_rows[most];
  std::int32_t run_ends[most];
};

struct BlockSums {
  std::uint64_t low_squares;   ///< The sum of the squares' low 32 bits.
  std::uint64_t high_squares;  ///< And of their high ones.
  std::uint32_t least;
  std::uint32_t most;
  int group_loads;
  std::uint32_t line_end;
  std::int64_t run_sums[EntryBlock::most];
};

struct PatternRoutines {
  /// Sums the distances, counts them in `CoarseBins`, and takes the group model on from `line_end`.
  void (*walk)(const EntryBlock& block, int line_size, std::uint32_t line_end,
               std::uint32_t* coarse_counts, BlockSums& sums);
  /// Writes the distances from `low` to `high`, and the greatest below them if there is one.
  /// Returns how many it wrote.
  int (*pick)(const EntryBlock& block, std::uint32_t low, std::uint32_t high,
              std::uint32_t* picked);
};

}  // namespace gapless
