#include "large/tile_edges.hpp"

#include <algorithm>
#include <utility>

#include "complete/interpolation.hpp"

namespace gapless {

TileEdges::TileEdges(const LargeJob& job, const Job& whole, const TileGrid& grid, const Tile& tile,
                     const Table& cells)
    : whole_(whole), grid_(grid), tile_(tile) {
  const std::optional<TimeAxis>& axis = job.table.time;
  if (!axis || grid.rows.groups() == 1) return;
  heads_.resize(tile.columns.size());
  tails_.resize(tile.columns.size());
  const Context alone{.threads = 1};
  TimeSeries(alone, KnownCells(cells)).for_each([&](std::int64_t column, Series series) {
    heads_[column] = gap_before(series, 0, tile.read.size());
    if (!series.empty()) tails_[column] = gap_before(series, std::ssize(series), tile.read.size());
  });
  look_outside(job, axis->times, true);
  look_outside(job, axis->times, false);
}

void TileEdges::look_outside(const LargeJob& job, const std::vector<double>& times,
                             bool is_before) {
  std::vector<std::pair<std::int64_t, Sample*>> open_ends;
  for (std::int64_t column = 0; column < tile_.columns.size(); ++column) {
    Gap& head = heads_[column];
    Gap& gap = is_before || head.rows.size() == tile_.read.size() ? head : tails_[column];
    const Moments& values =
        whole_.profile.columns[grid_.columns.line(tile_.columns.begin + column)];
    if (gap.rows.size() == 0 || values.count() == 0) continue;
    open_ends.emplace_back(column, is_before ? &gap.before : &gap.after);
  }
  const std::int64_t tallest = 1 + job.band_values() / tile_.columns.size();
  RowRange rows = tile_.read;
  for (std::int64_t height = 16; !open_ends.empty(); height = std::min(2 * height, tallest)) {
    rows = is_before ? RowRange{std::max<std::int64_t>(0, rows.begin - height), rows.begin}
                     : RowRange{rows.end, std::min(std::ssize(times), rows.end + height)};
    if (rows.size() == 0) return;
    const Matrix outside = cells_at(job, grid_, rows, tile_.columns);
    for (const auto& [column, end] : open_ends) {
      for (std::int64_t step = 0; step < rows.size() && !end->exists(); ++step) {
        const std::int64_t row = is_before ? rows.size() - 1 - step : step;
        *end = {.time = times[rows.begin + row], .value = value_at(outside, row, column)};
      }
    }
    std::erase_if(open_ends, [](const auto& end) { return end.second->exists(); });
  }
}

void TileEdges::mend(const Cell& cell, bool is_interpolated, Answer& answer) const {
  if (cell.column == Cell::unseen) return;
  const bool is_guess = answer.status != CellStatus::filled;
  if (!is_guess && heads_.empty()) return;
  const Moments& column =
      whole_.profile.columns[grid_.columns.line(tile_.columns.begin + cell.column)];
  if (column.count() == 0) return;
  const Bounds& bounds = whole_.limits.bounds;
  const auto settle = [&](double value) {
    const double shift = value - answer.value;
    answer = {bounds.clamp(value), CellStatus::filled,
              bounds.clamp(is_guess ? column.min() : answer.lower + shift),
              bounds.clamp(is_guess ? column.max() : answer.upper + shift)};
  };

  const std::optional<TimeAxis>& axis = whole_.table.time;
  if (cell.row == Cell::unseen || !axis) {
    const bool has_row =
        cell.row != Cell::unseen &&
        whole_.profile.row_counts[grid_.rows.line(tile_.read.begin + cell.row)] > 0;
    if (has_row) return settle(column.mean());
    if (answer.status == CellStatus::fallback) answer.value = bounds.clamp(column.mean());
    return;
  }
  if (heads_.empty()) return;
  const Gap& gap =
      heads_[cell.column].rows.holds(cell.row) ? heads_[cell.column] : tails_[cell.column];
  if (!gap.rows.holds(cell.row)) return;
  if (whole_.limits.is_too_long(gap, axis->times)) {
    answer = {hole<>};
  } else if (is_guess || is_interpolated) {
    settle(line_across(gap, axis->times[tile_.read.begin + cell.row]));
  }
}

}  // namespace gapless
