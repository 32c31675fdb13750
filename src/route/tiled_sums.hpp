#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// Adds any number of terms to totals, through the mapping. Each tile of totals gathers its own
/// terms and is mapped when they fill it, so the mapping's memory is that of one tile.
class TiledSums {
 public:
  /// What it holds at most, with the totals themselves.
  static std::int64_t bytes_for(std::int64_t totals);

  TiledSums(const Context& context, Device& device, std::span<double> totals);

  void add(std::int64_t total, double value) {
    Tile& tile = tiles_[total / tile_size];
    tile.targets.push_back(static_cast<std::int32_t>(total % tile_size));
    tile.values.push_back(value);
    // There are more tiles than a processor can follow by itself.
    __builtin_prefetch(&tile.targets.back() + 32, 1);
    __builtin_prefetch(&tile.values.back() + 32, 1);
    if (tile.values.size() == terms_per_tile) map(tile);
  }

  /// Adds the terms that still wait.
  void finish();

 private:
  static constexpr std::int64_t tile_size = 1 << 18;
  static constexpr std::size_t terms_per_tile = tile_size / 2;

  struct Tile {
    std::span<double> totals;
    std::vector<std::int32_t> targets;
    std::vector<double> values;
  };

  void map(Tile& tile);

  const Context& context_;
  Device& device_;
  std::vector<Tile> tiles_;
  std::vector<double> sums_;
};

}  // namespace gapless
