// Rates from cumulative counters, and fills that add up to what the counters show.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/fill.hpp"
#include "gapless/table.hpp"

namespace gapless {

class TableFile;

/// A reading of `count + rest`. A double cannot hold all of a 64-bit count.
struct Poll {
  double time = 0;  ///< When it was really taken.
  std::uint64_t count = 0;
  double rest = 0;  ///< For a counter that is not whole.
};

struct Counter {
  std::string label;
  std::vector<Poll> polls;  ///< In any order. Of several at one time, the last holds.
};

/// Holes of one series, between two polls whose difference is known.
struct GapTotal {
  std::int64_t column = 0;
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  double mean_rate = 0;
};

struct Rates {
  /// In each row the rise, for each second or step, since the row before. The first is a hole.
  Table table;
  std::vector<GapTotal> totals;  ///< By column, and then by row.
  std::int64_t wraps = 0;
  std::int64_t restarts = 0;
  std::vector<std::string> warnings;
};

/// Each poll belongs to the nearest of `rows`. `bits` is 32 or 64; by default the readings tell.
/// A series that is no counter keeps its values, with a warning.
Rates rates_of(const Context& context, std::span<const Counter> counters, const TimeAxis& rows,
               std::optional<int> bits = std::nullopt);

/// Empty unless the file was read with `ReadOptions::counter`.
std::span<const GapTotal> totals_of(const TableFile& file);

/// Scales the fills of each gap, and their intervals, to its total, within `options.min` and `max`.
FilledTable keep_totals(const Table& rates, std::span<const GapTotal> totals,
                        const FillOptions& options, FilledTable filled);

/// The same for some cells. `fill_cells` is asked for those and for the rest of their gaps.
FilledCells keep_totals(const Table& rates, std::span<const GapTotal> totals,
                        const FillOptions& options, std::span<const Cell> wanted,
                        const std::function<FilledCells(std::span<const Cell>)>& fill_cells);

}  // namespace gapless
