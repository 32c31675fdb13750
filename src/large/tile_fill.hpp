#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "complete/job.hpp"
#include "large/tile_grid.hpp"
#include "large/tile_notes.hpp"

namespace gapless {

/// A value and the two ends of its interval, or the value alone.
inline int layers_of(const LargeJob& job) {
  return job.options.level ? 3 : 1;
}

/// An `Answer` in a layout that checkpoints can rely on.
struct StoredAnswer {
  double value;
  double lower;
  double upper;
  std::int64_t status;
};

struct FilledTile {
  TileNotes notes;
  /// The cells of the kept rows, each with its layers; or else a `StoredAnswer` for each wanted
  /// cell.
  World::Bytes results;
  std::optional<Model> model;
};

/// `wanted` lists those of the job's wanted cells that the tile keeps, if it has any such list.
FilledTile fill_tile(const Context& context, const LargeJob& job, const Job& whole,
                     const TileGrid& grid, const Tile& tile, std::span<const std::int64_t> wanted);

}  // namespace gapless
