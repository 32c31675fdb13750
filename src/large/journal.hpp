// The checkpoint of a fill by tiles. Its first section has the fingerprint and the grid, and each
// finished tile adds one with its number, its notes and its results.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "comm/world.hpp"
#include "core/descriptor.hpp"
#include "scale/checkpoint_file.hpp"

namespace gapless {

class Journal {
 public:
  using Bytes = std::span<const std::byte>;

  /// Throws if there is a file that is not this job's.
  Journal(std::string path, std::uint64_t fingerprint);

  /// What the earlier run began with, if there was one.
  [[nodiscard]] const std::optional<World::Bytes>& grid() const { return grid_; }

  /// Makes the file if there is none. Otherwise calls `take(tile, notes, results)` for the tiles
  /// that it holds whole, and drops the rest.
  void open(Bytes grid, const std::function<void(std::int64_t, Bytes, Bytes)>& take);

  /// The tile is on the disk when this returns.
  void add(std::int64_t tile, Bytes notes, Bytes results);

 private:
  World::Bytes read_sized();
  void append(Bytes bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  std::uint64_t fingerprint_;
  CheckpointReader reader_;
  std::optional<World::Bytes> grid_;
  Descriptor file_;
};

}  // namespace gapless
