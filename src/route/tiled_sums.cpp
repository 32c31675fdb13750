#include "route/tiled_sums.hpp"

#include <algorithm>
#include <functional>

#include "mapping/device_mapping.hpp"

namespace gapless {
namespace {

/// Counts give the same sums in any order, so a GPU can take them as they come, with atomics.
/// Sorting them first would take longer than all else.
bool add_up_exactly(std::span<const double> values) {
  const double largest = 0x1p53 / static_cast<double>(values.size());
  return std::ranges::all_of(values, [=](double value) {
    return value <= largest && value == static_cast<double>(static_cast<std::int64_t>(value));
  });
}

}  // namespace

std::int64_t TiledSums::bytes_for(std::int64_t totals) {
  const std::int64_t for_terms = 12 * (totals / 2 + std::int64_t{terms_per_tile});
  const std::int64_t for_mapping =
      48 * std::min(totals, tile_size) + 24 * std::int64_t{terms_per_tile};
  return 8 * totals + for_terms + for_mapping;
}

TiledSums::TiledSums(const Context& context, Device& device, std::span<double> totals)
    : context_(context), device_(device) {
  for (std::int64_t first = 0; first < std::ssize(totals); first += tile_size) {
    tiles_.push_back({totals.subspan(first, std::min(tile_size, std::ssize(totals) - first))});
  }
}

void TiledSums::finish() {
  for (Tile& tile : tiles_) {
    if (!tile.values.empty()) map(tile);
  }
}

void TiledSums::map(Tile& tile) {
  sums_.resize(tile.totals.size());
  const Rules rules{std::ssize(tile.values), static_cast<std::int32_t>(sums_.size()), tile.targets};
  map_values_on(context_, device_, rules, Vectors<double>{tile.values, sums_},
                !device_.is_host() && add_up_exactly(tile.values));
  std::ranges::transform(tile.totals, sums_, tile.totals.begin(), std::plus());
  tile.targets.clear();
  tile.values.clear();
}

}  // namespace gapless
