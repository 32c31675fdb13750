// The checkpoint of a fill by tiles. Its first section has `tiles_tag`, the fingerprint and the
// grid, and each finished tile adds one with its number, its notes and its results.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "comm/world.hpp"
#include "scale/checkpoint_file.hpp"

namespace gapless {

/// The file appears with its first tile, so a run that finished none binds no later one to its
/// grid.
class Journal {
 public:
  using Bytes = std::span<const std::byte>;

  /// Throws if there is a file that is not this job's, or if none could be written.
  Journal(std::string path, std::uint64_t fingerprint);

  /// What the earlier run began with, if there was one.
  [[nodiscard]] const std::optional<World::Bytes>& grid() const { return grid_; }

  /// Calls `take(tile, notes, results)` for the tiles that the file holds whole.
  void open(World::Bytes grid, const std::function<void(std::int64_t, Bytes, Bytes)>& take);

  /// The tile is on the disk when this returns.
  void add(std::int64_t tile, Bytes notes, Bytes results);

 private:
  std::string path_;
  std::uint64_t fingerprint_;
  CheckpointReader reader_;
  std::optional<World::Bytes> grid_;
  std::int64_t whole_bytes_ = 0;  ///< Those of the file's sections that are known to be whole.
};

}  // namespace gapless
