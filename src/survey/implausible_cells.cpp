#include "survey/implausible_cells.hpp"

#include <algorithm>

#include "survey/corrupt_steps.hpp"
#include "survey/wild_cells.hpp"

namespace gapless {

std::vector<Cell> implausible_cells(const Context& context, const Table& table,
                                    const Profile& profile, const PlausibleRanges& ranges,
                                    Warnings& warnings) {
  const std::vector<std::int64_t> rows = corrupt_steps(context, table, profile, ranges);
  warn_of_corrupt_steps(table, rows, warnings);
  const KnownCells known(table);
  std::vector<Cell> cells;
  for (const std::int64_t row : rows) {
    known.for_row(row, [&](auto column, double /*value*/) { cells.push_back({row, column}); });
  }
  const std::vector<Cell> wild = wild_cells(context, known.hiding(cells), profile, ranges);
  const auto value_of = [&](const Cell& at) { return value_at(table.values, at.row, at.column); };
  warn_of_wild_cells(table, wild, value_of, warnings);
  const auto first_wild = cells.insert(cells.end(), wild.begin(), wild.end());
  std::inplace_merge(cells.begin(), first_wild, cells.end(), precedes);
  return cells;
}

}  // namespace gapless
