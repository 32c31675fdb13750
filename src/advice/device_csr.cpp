#include "advice/device_csr.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace gapless {
namespace {

std::vector<RowTile> cut_into_tiles(std::span<const std::int32_t> starts, std::int64_t most) {
  std::vector<RowTile> tiles;
  for (std::int32_t row = 0; row + 1 < std::ssize(starts); row += tiles.back().rows) {
    const auto first = static_cast<std::int32_t>(tiles.size());
    const std::int32_t begin = starts[row];
    const auto ends = starts.subspan(row + 1, std::min(most, std::ssize(starts) - row - 1));
    const auto rows =
        static_cast<std::int32_t>(std::ranges::upper_bound(ends, begin + most) - ends.begin());
    if (rows > 0) {
      tiles.push_back({row, rows, begin, ends[rows - 1], first, 1});
      continue;
    }
    const std::int64_t length = ends[0] - begin;
    const auto pieces = static_cast<std::int32_t>(ceil_div(length, most));
    const auto cut = [&](int piece) {
      return static_cast<std::int32_t>(begin + length * piece / pieces);
    };
    for (int piece = 0; piece < pieces; ++piece) {
      tiles.push_back({row, 1, cut(piece), cut(piece + 1), first, pieces});
    }
  }
  return tiles;
}

}  // namespace

DeviceCsr::DeviceCsr(Device& device, const SparseMatrix& pattern, std::span<const double> values)
    : columns_(copied_array<std::int32_t>(device, pattern.column_indices)),
      values_(copied_array(device, values)) {
  const std::vector<std::int32_t> starts(pattern.row_starts.begin(), pattern.row_starts.end());
  starts_ = copied_array<std::int32_t>(device, starts);
  tiles_ = copied_array<RowTile>(device, cut_into_tiles(starts, device.products().grain().tile));
  piece_sums_ = cleared_array<double>(device, tiles_.size());
  arrivals_ = cleared_array<unsigned>(device, tiles_.size());
}

CsrArrays DeviceCsr::arrays() const {
  return {.rows = static_cast<std::int32_t>(starts_.size() - 1),
          .starts = starts_.data(),
          .columns = columns_.data(),
          .values = values_.data(),
          .tile_count = static_cast<std::int32_t>(tiles_.size()),
          .tiles = tiles_.data(),
          .piece_sums = piece_sums_.data(),
          .arrivals = arrivals_.data()};
}

}  // namespace gapless
