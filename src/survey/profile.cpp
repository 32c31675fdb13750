#include "survey/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "survey/check_table.hpp"
#include "survey/known_cells.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

void check_range(const std::vector<std::string>& labels, const Moments& values,
                 std::int64_t column) {
  if (is_computable(values)) return;
  const double extreme = -values.min() > values.max() ? values.min() : values.max();
  throw Error(ErrorKind::bad_input,
              fmt::format("column {0} holds {1}, which is too large to compute with; if it marks "
                          "a hole, pass --missing={1}",
                          name_of(labels, column), extreme));
}

}  // namespace

bool is_computable(const Moments& values) {
  constexpr double largest = 1e140;
  return values.min() >= -largest && values.max() <= largest;
}

Profile profile_of(const Context& context, const Table& table) {
  return profile_of(context, table, table.column_labels);
}

Profile profile_of(const Context& context, const Table& table,
                   const std::vector<std::string>& column_labels) {
  check_table(table);
  report_progress(context, "surveying", 0);
  const KnownCells known(table);
  Profile profile{std::vector<std::int32_t>(known.rows()), std::vector<Moments>(known.columns())};

  // Each tile has its own moments for every column, so tiles are kept few and tall.
  const std::int64_t tile_rows = std::max(
      ceil_div(known.rows(), 32), known.rows_per_task() * ceil_div(known.columns() + 1, 256));
  std::vector<std::vector<Moments>> tiles(ceil_div(known.rows(), tile_rows));
  const auto read_tile = [&](std::int64_t begin, std::int64_t end) {
    std::vector<Moments>& columns = tiles[begin / tile_rows];
    columns.resize(known.columns());
    for (std::int64_t row = begin; row < end; ++row) {
      std::int32_t count = 0;
      known.for_row(row, [&](std::int64_t column, double value) {
        columns[column].add(value);
        ++count;
      });
      profile.row_counts[row] = count;
    }
  };
  parallel_ranges(thread_count(context), known.rows(), tile_rows, read_tile);

  for (std::int64_t column = 0; column < known.columns(); ++column) {
    Moments& values = profile.columns[column];
    for (const std::vector<Moments>& tile : tiles) values.merge(tile[column]);
    check_range(column_labels, values, column);
  }
  sum_up(profile);
  return profile;
}

void sum_up(Profile& profile) {
  for (const Moments& values : profile.columns) {
    profile.all.merge(values);
    profile.used_columns += values.count() > 0 ? 1 : 0;
  }
  profile.used_rows = std::ssize(profile.row_counts) - std::ranges::count(profile.row_counts, 0);
}

}  // namespace gapless
