#include "survey/wild_cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

// The bursts of a heavy tail come in all sizes, and so leave no such leap between them.
constexpr double wild_leap = 100;
// What happens more often than this is a habit of the series.
constexpr int most_per_series = 3;
constexpr std::int64_t fewest_to_tell = 20;
constexpr std::size_t most_named = 5;

struct Extreme {
  double distance = 0;
  std::int64_t row = 0;
};

/// The values of one series that lie farthest from its centre, the farthest first.
using Extremes = std::array<Extreme, most_per_series + 1>;

void note(Extremes& extremes, const Extreme& value) {
  if (value.distance <= extremes.back().distance) return;
  extremes.back() = value;
  std::ranges::sort(extremes, std::greater(), &Extreme::distance);
}

int wild_count(const Extremes& extremes, double reach, double record) {
  for (int count = most_per_series; count > 0; --count) {
    const double rest = std::max(record, extremes[count].distance);
    if (extremes[count - 1].distance > std::max(reach, wild_leap * rest)) return count;
  }
  return 0;
}

/// Without time, a row may simply be large throughout, as a country is among towns.
bool stands_out_in_row(const KnownCells& known, const PlausibleRanges& ranges, const Cell& cell) {
  const double own =
      ranges.distance(cell.column, value_at(known.table().values, cell.row, cell.column)) /
      ranges.reaches[cell.column];
  std::int64_t judged = 0;
  std::int64_t far_below = 0;
  known.for_row(cell.row, [&](std::int64_t column, double value) {
    judged += std::isnan(ranges.reaches[column]) ? 0 : 1;
    far_below += wild_leap * ranges.distance(column, value) / ranges.reaches[column] < own ? 1 : 0;
  });
  return 2 * far_below >= judged;
}

std::vector<std::int64_t> suspect_columns(const Profile& profile, const PlausibleRanges& ranges) {
  std::vector<std::int64_t> suspects;
  for (std::int64_t column = 0; column < std::ssize(ranges.reaches); ++column) {
    const Moments& values = profile.columns[column];
    const bool can_tell = ranges.records.empty() ? values.count() >= fewest_to_tell
                                                 : !std::isnan(ranges.records[column]);
    if (can_tell && ranges.excludes_any(column, values)) suspects.push_back(column);
  }
  return suspects;
}

/// Among some columns in rising order.
std::vector<Cell> wild_cells_in(const KnownCells& known, const PlausibleRanges& ranges,
                                std::span<const std::int64_t> columns) {
  const std::int64_t first = columns.front();
  std::vector<Extremes> extremes(columns.back() + 1 - first);
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    known.for_row(row, first, columns.back() + 1, [&](std::int64_t column, double value) {
      if (std::isnan(ranges.reaches[column])) return;
      note(extremes[column - first], {ranges.distance(column, value), row});
    });
  }
  std::vector<Cell> cells;
  for (const std::int64_t column : columns) {
    const Extremes& farthest = extremes[column - first];
    const int count = wild_count(farthest, ranges.reaches[column],
                                 ranges.records.empty() ? 0 : ranges.records[column]);
    for (int index = 0; index < count; ++index) cells.push_back({farthest[index].row, column});
  }
  return cells;
}

}  // namespace

std::vector<Cell> wild_cells(const Context& context, const KnownCells& known,
                             const Profile& profile, const PlausibleRanges& ranges) {
  const std::vector<std::int64_t> suspects = suspect_columns(profile, ranges);
  if (suspects.empty()) return {};
  // Every block goes through every row, so they are few.
  const std::int64_t width = ceil_div(std::ssize(suspects), 16);
  std::vector<std::vector<Cell>> blocks(ceil_div(std::ssize(suspects), width));
  const auto search_block = [&](std::int64_t begin, std::int64_t end) {
    std::vector<Cell>& found = blocks[begin / width];
    found = wild_cells_in(known, ranges, std::span(suspects).subspan(begin, end - begin));
    if (known.table().time) return;
    std::erase_if(found, [&](const Cell& cell) { return !stands_out_in_row(known, ranges, cell); });
  };
  parallel_ranges(thread_count(context), std::ssize(suspects), width, search_block);
  std::vector<Cell> cells;
  for (const std::vector<Cell>& found : blocks)
    cells.insert(cells.end(), found.begin(), found.end());
  std::ranges::sort(cells, precedes);
  return cells;
}

std::vector<double> records_of(const Profile& profile, const PlausibleRanges& ranges) {
  std::vector<double> records(ranges.centres.size(), hole<>);
  for (std::int64_t column = 0; column < std::ssize(records); ++column) {
    const Moments& values = profile.columns[column];
    if (values.count() < fewest_to_tell) continue;
    records[column] =
        std::max(ranges.distance(column, values.min()), ranges.distance(column, values.max()));
  }
  return records;
}

void warn_of_wild_cells(const Table& table, std::span<const Cell> cells,
                        const std::function<double(const Cell&)>& value_of, Warnings& warnings) {
  if (cells.empty()) return;
  std::string named;
  for (const Cell& cell : cells.first(std::min(cells.size(), most_named))) {
    named +=
        fmt::format("{}{:g} in row {}, column {}", named.empty() ? "" : "; ", value_of(cell),
                    name_of(table.row_labels, cell.row), name_of(table.column_labels, cell.column));
  }
  warnings.push_back(fmt::format(
      "{} far beyond the rest of the column ({}{}), kept in the output and used for no fill; if "
      "such a value marks a hole, pass it as in --missing={}",
      counted(std::ssize(cells), "wild value"), named, cells.size() > most_named ? "; ..." : "",
      value_of(cells.front())));
}

}  // namespace gapless
