#include <fmt/core.h>

#include "core/cells.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"
#include "report/sections.hpp"

namespace gapless::report {
namespace {

constexpr std::int64_t most_across = 720;
constexpr std::int64_t most_down = 120;

/// The share of each patch that is known, or that is holes. Time runs across, as in the charts.
std::vector<double> shares(const Table& table, const Bins& rows, const Bins& columns,
                           bool of_known) {
  const auto patch = [&](std::int64_t row_bin, std::int64_t column_bin) {
    return table.time ? column_bin * rows.count() + row_bin
                      : row_bin * columns.count() + column_bin;
  };
  std::vector<double> patches(rows.count() * columns.count());
  for_each_known(table.values, [&](std::int64_t row, std::int64_t column, double) {
    ++patches[patch(row / rows.length(), column / columns.length())];
  });
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    for (std::int64_t column = 0; column < columns.count(); ++column) {
      const auto cells = static_cast<double>((rows.end(row) - rows.begin(row)) *
                                             (columns.end(column) - columns.begin(column)));
      double& share = patches[patch(row, column)];
      share = (of_known ? share : cells - share) / cells;
    }
  }
  return patches;
}

}  // namespace

Html holes_section(const ReportOptions& options, const Table& table) {
  const std::int64_t row_total = row_count(table.values);
  const std::int64_t column_total = column_count(table.values);
  const Bins rows(row_total, table.time ? most_across : most_down);
  const Bins columns(column_total, table.time ? most_down : most_across);
  const Naming row_names{table.row_labels, options.first_number};
  const Naming column_names{table.column_labels, options.first_number};
  // Where nearly all is holes, a map of them would be one flat colour.
  const bool shows_known = known_count(table.values) < row_total * column_total / 5;

  const HeatMap map{
      .name = "Map of the holes",
      .across = table.time ? rows.time_axis(*table.time, row_names)
                           : columns.axis("column", column_names),
      .down = table.time ? columns.axis("series", column_names) : rows.axis("row", row_names),
      .measure = {shows_known ? "known" : "holes", AxisScale::percent},
      .tone = shows_known ? Tone::known : Tone::filled,
      .values = shares(table, rows, columns, shows_known)};

  std::string lead = table.time ? "Series run from top to bottom, and time from left to right."
                                : "The table as it was read.";
  if (rows.length() * columns.length() > 1) {
    lead += fmt::format(" A patch stands for {} of {}.",
                        words::counted(rows.length(), table.time ? "step" : "row"),
                        table.time ? words::grouped(columns.length()) + " series"
                                   : words::counted(columns.length(), "column"));
  }
  if (shows_known) lead += " Most cells are holes, so the colour marks those that are known.";
  return section("Where the holes are", lead, draw(map));
}

}  // namespace gapless::report
