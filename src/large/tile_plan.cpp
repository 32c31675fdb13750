#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "backends/open_device.hpp"
#include "core/arithmetic.hpp"
#include "large/facts.hpp"
#include "large/sample.hpp"
#include "large/tile_grid.hpp"
#include "large/tile_room.hpp"
#include "parts/partition.hpp"
#include "parts/quality.hpp"
#include "scale/budget.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

// Series are filled from their neighbours, so a group should not be narrower than it must.
constexpr std::int64_t wide_enough = 32;
constexpr std::int64_t narrowest = 8;
constexpr std::int64_t widest_window = 256;
// Four weeks of five-minute steps.
constexpr std::int64_t long_enough = 8064;
constexpr std::int64_t shortest_window = 256;

/// Cuts each group evenly into as few as have at most `most` lines.
std::vector<std::int64_t> refined(const TileAxis& axis, std::int64_t most) {
  std::vector<std::int64_t> cuts = {0};
  for (std::int64_t number = 0; number < axis.groups(); ++number) {
    const RowRange group = axis.group(number);
    const std::int64_t count = ceil_div(group.size(), most);
    for (std::int64_t part = 1; part <= count; ++part)
      cuts.push_back(group.begin + group.size() * part / count);
  }
  return cuts;
}

std::int64_t period_steps(const LargeJob& job, const TimeAxis& axis) {
  const double step = usual_step(axis);
  const double of_seconds = step > 0 ? job.options.period_seconds.value_or(0) / step : 0;
  return std::llround(
      std::min<double>(job.cells.rows(), job.options.period_steps.value_or(of_seconds)));
}

void cut_series(const LargeJob& job, const TimeAxis& axis, const TileRoom& room, TileGrid& grid) {
  const std::int64_t rows = job.cells.rows();
  std::int64_t widest = 0;
  for (std::int64_t group = 0; group < grid.columns.groups(); ++group) {
    widest = std::max(widest, grid.columns.group(group).size());
  }
  std::int64_t width = room.most_columns(rows);
  if (width < std::min(widest, wide_enough)) {
    const std::int64_t period = period_steps(job, axis);
    const std::int64_t shortest = std::min(rows, std::max(shortest_window, 6 * period));
    room.require(shortest, 1);
    width = room.most_columns(std::min(rows, std::max(long_enough, 6 * period)));
    width = std::min(
        {std::clamp(width, narrowest, widest_window), room.most_columns(shortest), widest});
    if (const std::int64_t height = room.most_rows(width); height < rows) {
      grid.fade = height / 16;
      grid.rows.cuts = refined(grid.rows, height - 4 * grid.fade);
    }
  }
  grid.columns.cuts = refined(grid.columns, width);
}

void cut_rows(const LargeJob& job, const TileRoom& room, TileGrid& grid) {
  // A low-rank method learns nothing from a few rows.
  constexpr std::int64_t fewest_rows = 64;
  const std::int64_t rows = job.cells.rows();
  room.require(std::min(rows, fewest_rows), job.cells.columns());
  const std::int64_t height = room.most_rows(job.cells.columns());
  if (grid.rows.groups() > 1) {
    grid.rows.cuts = refined(grid.rows, height);
    return;
  }
  const int count = static_cast<int>(ceil_div(rows, height));
  grid.rows.cuts = {0};
  for (int group = 0; group < count; ++group) {
    const RowRange share = job.share(group, count);
    if (share.size() > 0) grid.rows.cuts.push_back(share.end);
  }
}

/// Deals the series, or else the rows, into parts by what a sample of their cells shows.
void deal_into_parts(const LargeJob& job, TileGrid& grid) {
  const FillOptions& options = job.options;
  const bool has_time = job.table.time.has_value();
  const std::int64_t values = std::clamp<std::int64_t>(job.sizing_bytes / 128, 1 << 14, 1 << 24);
  const double share = std::min(1.0, static_cast<double>(values) / job.cells.stored());
  const Matrix lines = has_time ? transposed(sample_rows(job, values).table.values)
                                : sample_block(job, {}, 1, share).values;
  const PartitionSettings settings{.method = options.partition.value_or(Partition::hash),
                                   .parts = static_cast<int>(grid.parting.count),
                                   .hashes = options.hashes.value_or(1),
                                   .has_time = has_time};
  const RowGroups groups =
      partition_rows(job.context, *open_device(job.context, 0), lines, settings).parts;

  const GroupQuality quality = group_quality(job.context, lines, groups);
  const double length = has_time ? job.cells.rows() : job.cells.columns();
  const double stretch = std::sqrt(length / column_count(lines));
  PartsSummary parts{
      settings.method, {}, stretch * quality.compactness, stretch * quality.separation};
  TileAxis axis{.cuts = {0}, .places = groups.of_row};
  for (const std::vector<std::int64_t>& members : groups.members()) {
    for (const std::int64_t line : members) {
      axis.places[line] = static_cast<std::int32_t>(axis.lines.size());
      axis.lines.push_back(static_cast<std::int32_t>(line));
    }
    axis.cuts.push_back(std::ssize(axis.lines));
    parts.sizes.push_back(std::ssize(members));
  }
  (has_time ? grid.columns : grid.rows) = std::move(axis);
  grid.parts = std::move(parts);
}

void deal_evenly(const LargeJob& job, TileGrid& grid) {
  TileAxis& axis = job.table.time ? grid.columns : grid.rows;
  axis.cuts = refined(axis, ceil_div(axis.cuts.back(), grid.parting.count));
}

TileGrid grid_by(const LargeJob& job, const Parting& parting,
                 void (*deal)(const LargeJob&, TileGrid&)) {
  TileGrid grid{{{0, job.cells.rows()}}, {{0, job.cells.columns()}}, 0, parting};
  if (parting.count == Parting::left_to_the_tile) return grid;
  const TileRoom room(job, within_a_part(job));
  if (parting.count > 1) deal(job, grid);
  if (job.table.time) {
    cut_series(job, *job.table.time, room, grid);
  } else {
    cut_rows(job, room, grid);
  }
  return grid;
}

}  // namespace

TileGrid grid_for(const LargeJob& job, const Parting& parting) {
  TileGrid grid = grid_by(job, parting, deal_into_parts);
  grid.tile_bytes = TileRoom(job, options_for_tiles(job, parting)).most_bytes(grid);
  return grid;
}

void require_room_for(const LargeJob& job, const TileGrid& saved) {
  require_memory("going on with the shards of this checkpoint", saved.tile_bytes,
                 bytes_for_a_rank(job));
}

TileGrid likely_grid(const LargeJob& job, const Parting& parting) {
  return grid_by(job, parting, deal_evenly);
}

Plan plan_of(const LargeJob& job, const TileGrid& grid) {
  const Streaming streaming = job.origin == Origin::memory ? Streaming::host : Streaming::disk;
  return {grid.size() > 1 ? streaming : Streaming::none, grid.size(), job.ranks(),
          grid.rows.groups(), grid.columns.groups()};
}

bool fits_in_one_tile(const LargeJob& job) {
  return TileRoom(job, job.options).most_rows(job.cells.columns()) == job.cells.rows();
}

std::int64_t values_in_a_tile(const LargeJob& job) {
  const std::int64_t rows = TileRoom(job, job.options).most_rows(job.cells.columns());
  return (job.cells.stored() / job.cells.rows() + 1) * rows;
}

std::int64_t rows_in_a_tile(const LargeJob& job) {
  const TileRoom room(job, job.options);
  room.require(std::min<std::int64_t>(2, job.cells.rows()), job.cells.columns());
  return room.most_rows(job.cells.columns());
}

}  // namespace gapless
