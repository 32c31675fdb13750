#pragma once

#include <vector>

#include "complete/job.hpp"
#include "large/tile_grid.hpp"

namespace gapless {

/// What the fill of a tile cannot know: where a gap that runs out of its window ends, and what a
/// column is like of which it has no known value.
class TileEdges {
 public:
  /// `whole` is the job of the large table, and `cells` are the tile's.
  TileEdges(const LargeJob& job, const Job& whole, const TileGrid& grid, const Tile& tile,
            const Table& cells);

  /// Corrects the answer for a hole, which is counted within the tile.
  void mend(const Cell& cell, bool is_interpolated, Answer& answer) const;

 private:
  void look_outside(const LargeJob& job, const std::vector<double>& times, bool is_before);

  const Job& whole_;
  const TileGrid& grid_;
  Tile tile_;
  // For each column of a window, the gaps at its two ends, which may have no rows.
  std::vector<Gap> heads_;
  std::vector<Gap> tails_;
};

}  // namespace gapless
