#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "large/facts.hpp"
#include "large/tile_grid.hpp"
#include "scale/budget.hpp"

namespace gapless {

inline std::int64_t bytes_for_a_rank(const LargeJob& job) {
  return (job.host_bytes - facts_bytes(job)) /
         std::max<std::int64_t>(1, std::ssize(job.context.gpus));
}

/// Tells which tiles fit.
class TileRoom {
 public:
  TileRoom(const LargeJob& job, FillOptions options)
      : job_(job),
        options_(std::move(options)),
        size_(job.size()),
        bytes_(std::min(job.sizing_bytes / 8 * 5, bytes_for_a_rank(job))) {}

  [[nodiscard]] std::int64_t most_rows(std::int64_t columns) const {
    return most(size_.rows, [&](std::int64_t rows) { return fits(rows, columns); });
  }
  [[nodiscard]] std::int64_t most_columns(std::int64_t rows) const {
    return most(size_.columns, [&](std::int64_t columns) { return fits(rows, columns); });
  }

  void require(std::int64_t rows, std::int64_t columns) const {
    const std::int64_t others = std::min(job_.sizing_bytes, job_.host_bytes) - bytes_;
    require_memory("the smallest part of this table that can be filled on its own",
                   others + bytes_of(rows, columns), others + bytes_);
  }

  [[nodiscard]] std::int64_t most_bytes(const TileGrid& grid) const {
    std::int64_t largest = 0;
    for (std::int64_t number = 0; number < grid.size(); ++number) {
      const Tile tile = grid.tile(number);
      largest = std::max(largest, bytes_of(tile.read.size(), tile.columns.size()));
    }
    return std::min(largest, bytes_);
  }

 private:
  // Larger tiles would fill no better, and leave less to share out and to resume from.
  static constexpr double most_tile_values = 1 << 25;

  template <class Fits>
  static std::int64_t most(std::int64_t all, const Fits& fits) {
    const auto counts = std::views::iota(0, static_cast<std::int32_t>(all));
    return std::ranges::partition_point(counts, [&](auto count) { return fits(count + 1); }) -
           counts.begin();
  }

  [[nodiscard]] TableSize size_of(std::int64_t rows, std::int64_t columns) const {
    const double share = static_cast<double>(rows) / size_.rows * columns / size_.columns;
    TableSize size = size_;
    size.rows = rows;
    size.columns = columns;
    size.stored = std::llround(share * size_.stored);
    return size;
  }

  [[nodiscard]] std::int64_t bytes_of(std::int64_t rows, std::int64_t columns) const {
    const TableSize size = size_of(rows, columns);
    const std::int64_t table =
        size.stored * (size.is_sparse ? 12 : size.value_bytes) + 64 * (rows + columns);
    const std::int64_t result = job_.wanted ? 0 : rows * columns * (job_.options.level ? 24 : 8);
    return table + result + resident_bytes(size, options_, !job_.wanted);
  }

  [[nodiscard]] bool fits(std::int64_t rows, std::int64_t columns) const {
    return size_of(rows, columns).stored <= most_tile_values && bytes_of(rows, columns) <= bytes_;
  }

  const LargeJob& job_;
  FillOptions options_;
  TableSize size_;
  std::int64_t bytes_;
};

}  // namespace gapless
