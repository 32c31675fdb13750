#include "large/tile_grid.hpp"

#include <algorithm>
#include <cmath>

#include "complete/split.hpp"
#include "table/reshape.hpp"

namespace gapless {

std::int64_t TileAxis::group_of(std::int64_t place) const {
  return std::ranges::upper_bound(cuts, place) - cuts.begin() - 1;
}

bool TileAxis::covers(std::int64_t count) const {
  if (cuts.size() < 2 || cuts.front() != 0 || cuts.back() != count) return false;
  if (std::ranges::adjacent_find(cuts, std::greater_equal()) != cuts.end()) return false;
  if (lines.empty()) return true;
  if (std::ssize(lines) != count || std::ssize(places) != count) return false;
  for (std::int64_t at = 0; at < count; ++at) {
    if (lines[at] < 0 || lines[at] >= count || places[lines[at]] != at) return false;
    if (at > cuts[group_of(at)] && lines[at] < lines[at - 1]) return false;
  }
  return true;
}

bool TileGrid::covers(const CellStore& cells) const {
  return rows.covers(cells.rows()) && columns.covers(cells.columns()) && fade >= 0 &&
         fade <= cells.rows() && tile_bytes >= 0 && parting.count >= 0;
}

Tile TileGrid::tile(std::int64_t number) const {
  const RowRange own = rows.group(number % rows.groups());
  const auto widened = [&](std::int64_t margin) -> RowRange {
    return {std::max<std::int64_t>(0, own.begin - margin),
            std::min(rows.cuts.back(), own.end + margin)};
  };
  return {widened(2 * fade), widened(fade), own, columns.group(number / rows.groups())};
}

RowRange TileGrid::tiles_at(const Cell& places) const {
  const std::int64_t first = columns.group_of(places.column) * rows.groups();
  return {first + rows.group_of(std::max<std::int64_t>(0, places.row - fade)),
          first + rows.group_of(std::min(rows.cuts.back() - 1, places.row + fade)) + 1};
}

double TileGrid::faded(const Tile& tile, std::int64_t place, double earlier, double later) const {
  if (std::isnan(earlier) || tile.own.begin == 0 || place >= tile.own.begin + fade) return later;
  if (std::isnan(later)) return earlier;
  return std::lerp(earlier, later, (place - tile.kept.begin + 0.5) / (2 * fade));
}

Matrix cells_at(const LargeJob& job, const TileGrid& grid, RowRange rows, ColumnRange columns) {
  const ColumnRange span{grid.columns.line(columns.begin), grid.columns.line(columns.end - 1) + 1};
  if (grid.rows.lines.empty() && grid.columns.lines.empty()) return job.cells.block(rows, span);
  std::vector<std::int64_t> picked;
  for (auto place = columns.begin; span.size() > columns.size() && place < columns.end; ++place) {
    picked.push_back(grid.columns.line(place) - span.begin);
  }
  const std::int64_t longest_run = 1 + job.band_values() / span.size();
  Matrix cells;
  for (std::int64_t place = rows.begin; place < rows.end;) {
    const std::int64_t first_place = place;
    RowRange run{grid.rows.line(place), grid.rows.line(place)};
    for (; place < rows.end && grid.rows.line(place) == run.end && run.size() < longest_run;
         ++place) {
      ++run.end;
    }
    Matrix part = job.cells.block(run, span);
    if (!picked.empty()) part = transposed(rows_of(transposed(part), picked));
    first_place == rows.begin ? void(cells = std::move(part)) : append_rows(cells, part);
  }
  return cells;
}

}  // namespace gapless
