#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cells.hpp"
#include "core/evenly_spaced.hpp"
#include "gapless/audit.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"

namespace gapless {
namespace report {
namespace {

std::string spelled(double correlation) {
  return fmt::format("{:.3f}", correlation);
}

Html audit_headlines(const Audit& audit) {
  return headlines(
      {{"Recovered", spelled(audit.median.correlation),
        fmt::format("median correlation with the truth; {} to {} for four columns in five",
                    spelled(audit.low_correlation), spelled(audit.high_correlation))},
       {"Uploaded", spelled(audit.median.upload_correlation),
        "the same for the masked values as they are"},
       {"Error in size", words::percent(audit.median.weight_error),
        "of the server's guess at a column's weight; the unit stays in the key"}});
}

ChartView example_view(const ExposedCells& cells, const Table& table, int first_number) {
  const Naming rows{table.row_labels, first_number};
  const TraceShape shape = table.time ? TraceShape::line : TraceShape::dots;
  Trace uploaded{.name = "uploaded", .shape = TraceShape::dots, .tone = Tone::guide};
  Trace recovered{.name = "recovered", .shape = shape, .tone = Tone::filled};
  Trace truth{.name = "true"};
  ChartAxis across{"rows, by true value", AxisScale::label};
  if (table.time) across = {.scale = table.time->is_clock ? AxisScale::clock : AxisScale::number};
  for (const ExposedCells::Point& point : cells.points) {
    const std::int64_t place = std::ssize(across.positions);
    across.positions.push_back(table.time ? table.time->times[point.row]
                                          : static_cast<double>(place));
    across.labels.push_back(rows(point.row));
    uploaded.points.push_back({place, point.uploaded});
    recovered.points.push_back({place, point.recovered});
    truth.points.push_back({place, point.truth});
  }
  return {.name = Naming{table.column_labels, first_number}(cells.exposure.column),
          .note = fmt::format("recovered {}, uploaded {}", spelled(cells.exposure.correlation),
                              spelled(cells.exposure.upload_correlation)),
          .traces = {std::move(uploaded), std::move(recovered), std::move(truth)},
          .across = std::move(across)};
}

Html examples_section(const Audit& audit, const Table& table, int first_number) {
  LineChart chart{.name = "True, uploaded and recovered values",
                  .view_noun = table.time ? "Series" : "Column",
                  .first_view = std::ssize(audit.examples) / 2};
  for (const ExposedCells& cells : audit.examples)
    chart.views.push_back(example_view(cells, table, first_number));
  return section(
      "What the server sees",
      audit.verdict +
          " It fits each masked column by the public vectors and keeps the rest, with "
          "no key. Values are standard scores. The columns run from the most exposed to the least.",
      draw(chart));
}

Html spread_section(const Audit& audit, const Naming& names) {
  constexpr std::int64_t most_columns = 300;
  LineChart chart{.name = "Correlation of each column",
                  .across = {"columns, the most exposed first", AxisScale::label}};
  Trace uploaded{.name = "uploaded", .shape = TraceShape::dots, .tone = Tone::guide};
  Trace recovered{.name = "recovered", .tone = Tone::filled};
  for (const std::int64_t rank : evenly_spaced(std::ssize(audit.columns), most_columns)) {
    const Exposure& exposure = audit.columns[rank];
    const std::int64_t place = std::ssize(chart.across.positions);
    chart.across.positions.push_back(static_cast<double>(place));
    chart.across.labels.push_back(names(exposure.column));
    uploaded.points.push_back({place, exposure.upload_correlation});
    recovered.points.push_back({place, exposure.correlation});
  }
  chart.views.push_back({.traces = {std::move(uploaded), std::move(recovered)}});
  return section("Across the columns",
                 "Correlation with the true values. At 1, a column's shape is seen exactly.",
                 draw(chart));
}

Html exposed_section(const Audit& audit, const Naming& names) {
  constexpr std::size_t most_listed_columns = 7;
  std::vector<DataRow> rows;
  for (const Exposure& exposure :
       std::span(audit.columns).first(std::min(most_listed_columns, audit.columns.size()))) {
    rows.push_back({{names(exposure.column), spelled(exposure.correlation),
                     spelled(exposure.upload_correlation), words::percent(exposure.weight_error)}});
  }
  return section("The most exposed columns", "The server also sees which cells are known.",
                 data_table({"Column", "Recovered", "Uploaded", "Error in size"}, rows));
}

}  // namespace
}  // namespace report

void write_report(const ReportOptions& options, const Table& table, const Audit& audit,
                  const std::string& path, Outputs& outputs) {
  using namespace report;
  const Naming names{table.column_labels, options.first_number};
  const Matrix& values = table.values;
  const std::string subtitle = fmt::format(
      "{}; masked with {}", words::shape(row_count(values), column_count(values), audit.known),
      words::counted(audit.vector_count, "public vector"));
  const Html body = audit_headlines(audit) + warning_list(options.warnings) +
                    examples_section(audit, table, options.first_number) +
                    side_by_side(spread_section(audit, names) + exposed_section(audit, names));
  write_page({options.title, subtitle, body}, path, outputs);
}

}  // namespace gapless
