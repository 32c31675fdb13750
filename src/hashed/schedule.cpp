// The order in which an epoch visits the known cells.
//
// Samples are coloured greedily, so that those of one colour share no row and no column and make a
// round. The rounds of a whole part would reach all over its factors, and each wait for main
// memory. So a part is first cut into tiles: its rows are dealt at random into bands, and the
// columns that a band knows into groups. A tile's lines fit a GPU's shared memory or a CPU's cache,
// and its colours fit a few words for each line.
//
// Tiles and their rounds are shuffled once, and not in each epoch. The loss after an epoch depends
// on which tiles came last; in a changing order the bold driver takes that noise for divergence and
// cuts the rate to nothing. In a fixed order it gets as low as with all samples shuffled anew.
#include "hashed/schedule.hpp"

#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

constexpr std::uint64_t tile_stream = 0x4c53'0000'0000;

std::vector<PartLayout> lay_out(const UnitCells& cells, const RowGroups& groups) {
  if (cells.rows() + std::int64_t{groups.count} * cells.columns() >
      std::numeric_limits<std::int32_t>::max()) {
    throw Error(
        ErrorKind::bad_option,
        "each part needs a factor for every column, and these are too many; use fewer parts");
  }
  std::vector<PartLayout> parts;
  std::int32_t line = 0;
  std::int64_t sample = 0;
  for (std::vector<std::int64_t>& rows : groups.members()) {
    PartLayout& part = parts.emplace_back(std::move(rows), line, sample);
    for (const std::int64_t row : part.rows) part.samples += cells.known_in(row);
    line = part.column_line(cells.columns());
    sample += part.samples;
  }
  return parts;
}

void list_crossings(const UnitCells& cells, const PartLayout& part, RoundSchedule& schedule) {
  const auto starts = schedule.crossing_starts.begin() + part.column_line(0);
  std::vector<std::int64_t> next_of_column(starts, starts + cells.columns());
  std::int64_t next_of_rows = schedule.crossing_starts[part.first_line];
  std::int32_t line = part.first_line;
  for (const std::int64_t row : part.rows) {
    cells.for_row(row, [&](std::int32_t column, float value) {
      schedule.crossings[next_of_rows++] = {part.column_line(column), value};
      schedule.crossings[next_of_column[column]++] = {line, value};
    });
    ++line;
  }
}

}  // namespace

RoundSchedule::RoundSchedule(const Context& context, const UnitCells& cells,
                             const RowGroups& groups, int width, int batch)
    : parts(lay_out(cells, groups)),
      counts(parts.back().column_line(cells.columns())),
      samples(std::make_unique_for_overwrite<TileSample[]>(cells.known())) {
  const int threads = thread_count(context);
  std::vector<TileList> lists(groups.count);
  parallel_for(threads, groups.count, [&](std::int64_t part) {
    lists[part] = cut_into_tiles(cells, parts[part], static_cast<int>(part), width,
                                 Random(context.seed, tile_stream + part), samples.get(), counts);
  });
  for (const TileList& of_part : lists) {
    list.append(of_part);
    part_tiles.push_back(std::ssize(list.tiles));
  }
  if (batch == 1) return;

  crossing_starts.resize(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), crossing_starts.begin() + 1, std::plus(),
                      std::int64_t{0});
  crossings.resize(crossing_starts.back());
  parallel_for(threads, groups.count,
               [&](std::int64_t part) { list_crossings(cells, parts[part], *this); });
}

}  // namespace gapless
