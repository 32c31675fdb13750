#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cells.hpp"
#include "core/evenly_spaced.hpp"
#include "core/progress.hpp"
#include "gapless/words.hpp"
#include "report/column_views.hpp"
#include "report/page.hpp"
#include "report/sections.hpp"

namespace gapless::report {
namespace {

// A bin of several steps has a known point and a filled one, so it takes twice the room.
constexpr std::int64_t most_steps = 10'000;
constexpr std::int64_t most_bins = most_steps / 2;
constexpr std::int64_t most_columns = 60;
constexpr std::int64_t fewest_columns = 3;
// These two bound the size of the page and the time to make it.
constexpr std::int64_t most_column_points = 150'000;
constexpr std::int64_t most_cells_read = 20'000'000;

/// All columns that hold anything; or of too many, some from the most filled to the least.
std::vector<std::int64_t> choose_columns(const Fills& fills, std::int64_t most) {
  const std::vector<std::int64_t>& filled = fills.filled_in_column;
  std::vector<std::int64_t> columns;
  for (std::int64_t column = 0; column < std::ssize(filled); ++column) {
    if (fills.known_in_column[column] + filled[column] > 0) columns.push_back(column);
  }
  std::ranges::stable_sort(columns, std::greater(), [&](auto column) { return filled[column]; });
  const auto with_fills = std::ranges::count_if(filled, [](auto count) { return count > 0; });
  const std::int64_t candidates = std::min(std::ssize(columns), std::max(with_fills, most));
  std::vector<std::int64_t> chosen = evenly_spaced(candidates, most);
  for (std::int64_t& rank : chosen) rank = columns[rank];
  std::ranges::sort(chosen);
  return chosen;
}

std::string lead_for(const Table& table, const Bins& steps, std::int64_t shown) {
  std::string lead = table.time ? "Each series opens at its longest gap."
                                : "The rows of one column at a time, sorted by value.";
  if (table.time && steps.length() > 1) {
    lead += fmt::format(" A point is the mean of up to {}, and a band spans their extremes.",
                        words::counted(steps.length(), "step"));
  }
  if (shown < column_count(table.values)) {
    lead += fmt::format(
        " The page holds {} of the {}, picked from the most filled to the least; empty ones are "
        "left out.",
        shown, words::counted(column_count(table.values), "column"));
  }
  return lead;
}

}  // namespace

Html columns_section(const Context& context, const ReportOptions& options, const Fills& fills) {
  const Table& table = fills.table;
  const std::int64_t rows = std::max<std::int64_t>(1, row_count(table.values));
  const Bins steps(row_count(table.values), rows > most_steps ? most_bins : most_steps);
  const std::int64_t room =
      table.time ? most_column_points / std::min(rows, most_steps) : most_columns;
  const std::vector<std::int64_t> columns = choose_columns(
      fills, std::clamp(std::min(room, most_cells_read / rows), fewest_columns, most_columns));
  if (columns.empty()) return {};

  const Naming row_names{table.row_labels, options.first_number};
  const Naming column_names{table.column_labels, options.first_number};
  const std::string interval_name = words::percent(options.level) + " interval";
  LineChart chart{.name = "Known values and fills", .view_noun = table.time ? "Series" : "Column"};
  if (table.time) chart.across = steps.time_axis(*table.time, row_names);
  std::int64_t longest_gap = 0;
  for (const std::int64_t column : columns) {
    check_stop(context);
    auto [view, gap] = table.time
                           ? series_view(fills, column, steps, interval_name)
                           : SeriesView{sorted_view(fills, column, row_names, interval_name)};
    // The page opens where a fill has most to prove.
    if (gap > longest_gap) chart.first_view = std::ssize(chart.views);
    longest_gap = std::max(longest_gap, gap);
    view.name = column_names(column);
    view.note = fmt::format("{} known, {} filled{}", words::grouped(fills.known_in_column[column]),
                            words::grouped(fills.filled_in_column[column]), view.note);
    chart.views.push_back(std::move(view));
  }
  return section("The fills", lead_for(table, steps, std::ssize(columns)), draw(chart));
}

}  // namespace gapless::report
