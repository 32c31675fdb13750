#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/cells.hpp"
#include "core/require.hpp"
#include "gapless/separate_table.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"

namespace gapless {
namespace report {
namespace {

constexpr std::int64_t most_views = 24;
constexpr std::int64_t most_share_points = 600;

/// Sums of sizes over a column's known cells.
struct Sizes {
  double values = 0;
  double rest = 0;
};

std::string share_of_rest(const Sizes& sizes) {
  return words::percent(sizes.values > 0 ? sizes.rest / sizes.values : 0);
}

/// Each bin shows its row with the largest rest, so that no outlier is averaged away.
std::vector<Trace> traces_of(const Table& table, const Matrix& clean, std::int64_t column,
                             const Bins& bins) {
  Trace given{.name = "given", .shape = TraceShape::dots};
  Trace explained{.name = "clean", .tone = Tone::filled};
  for (std::int64_t bin = 0; bin < bins.count(); ++bin) {
    std::int64_t shown = bins.begin(bin);
    double largest = -1;
    for (std::int64_t row = shown; row < bins.end(bin); ++row) {
      const double rest =
          std::abs(value_at(table.values, row, column) - value_at(clean, row, column));
      if (rest > largest) {
        largest = rest;
        shown = row;
      }
    }
    if (largest >= 0) given.points.push_back({bin, value_at(table.values, shown, column)});
    explained.points.push_back({bin, value_at(clean, shown, column)});
  }
  return {std::move(given), std::move(explained)};
}

}  // namespace
}  // namespace report

void write_separation_report(const ReportOptions& options, const Table& table, const Matrix& clean,
                             const std::string& path, Outputs& outputs) {
  using namespace report;
  const std::int64_t rows = row_count(table.values);
  const std::int64_t columns = column_count(table.values);
  require_option(row_count(clean) == rows && column_count(clean) == columns,
                 "the clean part does not have the shape of the table");
  std::vector<Sizes> sizes(columns);
  Sizes total;
  for_each_known(table.values, [&](std::int64_t row, std::int64_t column, double value) {
    const double rest = std::abs(value - value_at(clean, row, column));
    for (Sizes* sum : {&sizes[column], &total}) {
      sum->values += std::abs(value);
      sum->rest += rest;
    }
  });
  std::vector<std::int64_t> order(columns);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](auto column) { return sizes[column].rest; });
  order.resize(std::min(columns, most_views));

  const Naming row_names{table.row_labels, options.first_number};
  const Naming column_names{table.column_labels, options.first_number};
  const Bins bins(rows, most_share_points);
  LineChart chart{
      .name = "Given and clean values",
      .across = table.time ? bins.time_axis(*table.time, row_names) : bins.axis("rows", row_names),
      .view_noun = "Column"};
  for (const std::int64_t column : order) {
    chart.views.push_back({.name = column_names(column),
                           .note = "The rest is " + share_of_rest(sizes[column]) + " of its size",
                           .traces = traces_of(table, clean, column, bins)});
  }
  std::string lead = "Columns with the largest rest come first.";
  if (bins.length() > 1) {
    lead += " Of each " + words::counted(bins.length(), "row") +
            ", the one with the largest rest is shown.";
  }
  const std::int64_t known = known_count(table.values);
  const Html body =
      headlines({{"Sparse rest", share_of_rest(total), "of the size of the known values"},
                 {"Holes", words::grouped(rows * columns - known), "filled in the clean part"}}) +
      warning_list(options.warnings) + section("Given and clean values", lead, draw(chart));
  write_page({options.title, words::shape(rows, columns, known), body}, path, outputs);
}

}  // namespace gapless
