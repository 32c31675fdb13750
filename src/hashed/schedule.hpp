#pragma once

#include <memory>
#include <vector>

#include "hashed/tile_cutter.hpp"
#include "parts/partition.hpp"

namespace gapless {

/// The arrays of an `Epoch` that never change, in host memory.
struct RoundSchedule {
  RoundSchedule(const Context& context, const UnitCells& cells, const RowGroups& groups, int width,
                int batch);

  [[nodiscard]] std::span<const TileSample> all_samples() const {
    return {samples.get(),
            static_cast<std::size_t>(parts.back().first_sample + parts.back().samples)};
  }

  std::vector<PartLayout> parts;
  std::vector<std::int32_t> counts;  ///< The known cells of each line.
  std::unique_ptr<TileSample[]> samples;
  TileList list;
  std::vector<std::int64_t> part_tiles{0};
  std::vector<std::int64_t> crossing_starts;  ///< Both are empty for a batch of 1.
  std::vector<CrossingLine> crossings;
};

}  // namespace gapless
