#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/epoch.hpp"
#include "parts/unit_cells.hpp"

namespace gapless {

/// Tiles, with the two lists that they point into.
struct TileList {
  std::vector<SampleTile> tiles;
  std::vector<std::int32_t> lines;
  std::vector<std::int32_t> round_starts;
  int widest_round = 0;

  void append(const TileList& more);
};

/// One part's rows and where it lies among all parts. Its lines are its rows, then all columns.
struct PartLayout {
  std::vector<std::int64_t> rows;
  std::int32_t first_line = 0;
  std::int64_t first_sample = 0;
  std::int64_t samples = 0;

  [[nodiscard]] std::int32_t column_line(std::int32_t column) const {
    return first_line + static_cast<std::int32_t>(rows.size()) + column;
  }
};

/// Cuts one part into tiles for lines of `width`. Writes its own range of `samples`, and adds the
/// number of known cells of each of its lines to `counts`.
TileList cut_into_tiles(const UnitCells& cells, const PartLayout& layout, int part, int width,
                        const Random& random, TileSample* samples, std::span<std::int32_t> counts);

}  // namespace gapless
