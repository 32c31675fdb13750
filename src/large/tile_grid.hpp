// How a large table is cut into tiles that are filled each on its own: groups of whole series
// where enough of those fit, else windows in time that overlap; and without time, groups of rows.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "large/large_job.hpp"
#include "large/parting.hpp"
#include "large/tile_notes.hpp"

namespace gapless {

/// The rows or the columns, in groups. Each group is a range of places.
struct TileAxis {
  std::vector<std::int64_t> cuts;  ///< From 0 to the number of lines.
  // The line in each place and the place of each line. Both are empty where those are the same.
  std::vector<std::int32_t> lines;
  std::vector<std::int32_t> places;

  [[nodiscard]] std::int64_t groups() const { return std::ssize(cuts) - 1; }
  [[nodiscard]] RowRange group(std::int64_t number) const {
    return {cuts[number], cuts[number + 1]};
  }
  [[nodiscard]] std::int64_t line(std::int64_t place) const {
    return lines.empty() ? place : lines[place];
  }
  [[nodiscard]] std::int64_t place(std::int64_t line) const {
    return lines.empty() ? line : places[line];
  }
  [[nodiscard]] std::int64_t group_of(std::int64_t place) const;
  /// Whether it deals out exactly so many lines, rising within each group.
  [[nodiscard]] bool covers(std::int64_t count) const;
};

/// In places.
struct Tile {
  RowRange read;  ///< What its fill sees.
  RowRange kept;  ///< Its own rows, and those in which it fades into a neighbour.
  RowRange own;
  ColumnRange columns;
};

struct TileGrid {
  TileAxis rows;
  TileAxis columns;
  std::int64_t fade = 0;  ///< The rows on each side of a cut that both windows fill.
  Parting parting;        ///< What was wanted; there are more tiles if a part does not fit in one.
  std::optional<PartsSummary> parts;
  std::int64_t tile_bytes = 0;  ///< The memory that the fill of a tile may take.

  [[nodiscard]] std::int64_t size() const { return rows.groups() * columns.groups(); }
  [[nodiscard]] bool covers(const CellStore& cells) const;
  /// The windows of one group of columns follow one another.
  [[nodiscard]] Tile tile(std::int64_t number) const;
  /// The numbers of the one or two tiles that keep a cell, given by its places.
  [[nodiscard]] RowRange tiles_at(const Cell& places) const;
  /// `later` from `tile` in the row at `place`, given what the window before made of that cell.
  [[nodiscard]] double faded(const Tile& tile, std::int64_t place, double earlier,
                             double later) const;
};

void members_of(TileGrid& grid, auto& visit) {
  visit(grid.rows.cuts, grid.rows.lines, grid.rows.places, grid.columns.cuts, grid.columns.lines,
        grid.columns.places, grid.fade, grid.tile_bytes, grid.parting.count, grid.parting.sampled,
        grid.parts);
}

/// Throws if not even a small tile fits.
TileGrid grid_for(const LargeJob& job, const Parting& parting);
/// The same from the table's shape alone, as if parts came out equal.
TileGrid likely_grid(const LargeJob& job, const Parting& parting);

/// Throws unless the tiles of an earlier run fit in the memory of this one.
void require_room_for(const LargeJob& job, const TileGrid& saved);

Plan plan_of(const LargeJob& job, const TileGrid& grid);

// These three are of a tile whose fill is given the job's options as they are.

bool fits_in_one_tile(const LargeJob& job);

/// Of whole rows, as `sample_rows` counts them.
std::int64_t values_in_a_tile(const LargeJob& job);

/// How many whole rows one tile may have, if any.
std::int64_t rows_in_a_tile(const LargeJob& job);

/// The cells in the rows and columns at some places.
Matrix cells_at(const LargeJob& job, const TileGrid& grid, RowRange rows, ColumnRange columns);

}  // namespace gapless
