#include <fmt/core.h>

#include <algorithm>

#include "core/cells.hpp"
#include "core/evenly_spaced.hpp"
#include "gapless/anomalies.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"

namespace gapless {
namespace report {
namespace {

class AnomaliesPage {
 public:
  AnomaliesPage(const Table& table, const Anomalies& found, int first_number)
      : table_(table),
        found_(found),
        rows_{table.row_labels, first_number},
        columns_{table.column_labels, first_number} {}

  [[nodiscard]] Html summary() const {
    const auto widespread = std::ranges::count_if(found_.events, is_widespread);
    std::vector<Headline> list{
        {"Events", words::grouped(std::ssize(found_.events)),
         "with a score of " + words::figure(found_.threshold) + " or more"},
        {"Across many series", words::grouped(widespread), "each counted as one event"}};
    if (!found_.events.empty()) {
      const Event& first = found_.events.front();
      list.push_back({"Highest score", words::figure(first.score),
                      series_of(first) + ", " + rows_(first.first_row)});
    }
    return headlines(list);
  }

  [[nodiscard]] Html timeline() const {
    // Few enough that the narrowest screen shows them all.
    const Bins bins(row_count(table_.values), 160);
    const bool is_steep = found_.events.front().score > 30 * found_.events.back().score;
    Trace single{.name = "one series", .shape = TraceShape::dots, .tone = Tone::known};
    Trace many{.name = "many series", .shape = TraceShape::big_dots, .tone = Tone::filled};
    for (Trace* trace : {&single, &many}) {
      std::vector<double> highest(bins.count(), hole<>);
      for (const Event& event : found_.events) {
        double& score = highest[event.first_row / bins.length()];
        if (is_widespread(event) == (trace == &many))
          score = std::fmax(score, is_steep ? std::log10(event.score) : event.score);
      }
      for (std::int64_t bin = 0; bin < bins.count(); ++bin) {
        if (!std::isnan(highest[bin])) trace->points.push_back({bin, highest[bin]});
      }
    }
    std::vector<Trace> traces{std::move(single), std::move(many)};
    std::erase_if(traces, [](const Trace& trace) { return trace.points.empty(); });
    return section(table_.time ? "Timeline" : "Along the rows",
                   std::string("The highest score that starts at each place.") +
                       (is_steep ? " As powers of ten: 1 is a score of 10, and 2 of 100." : ""),
                   draw(LineChart{.name = "Scores of the events",
                                  .across = table_.time ? bins.time_axis(*table_.time, rows_)
                                                        : bins.axis("rows", rows_),
                                  .up = {is_steep ? "log10 of the score" : "score"},
                                  .views = {{.traces = std::move(traces)}}}));
  }

  [[nodiscard]] Html pictures() const {
    LineChart chart{.name = "Observed and expected values", .view_noun = "Event"};
    for (std::size_t rank = 0; rank < found_.settings.size(); ++rank)
      chart.views.push_back(view_of(rank));
    return section(
        "The top events",
        "The band reaches three times the series' noise from the expected values. Of many "
        "series, the one with the highest score is shown.",
        draw(chart));
  }

  [[nodiscard]] Html list() const {
    std::vector<DataRow> rows;
    for (std::size_t rank = 0; rank < found_.settings.size(); ++rank) {
      const Event& event = found_.events[rank];
      rows.push_back({{with_note(fmt::format("{}. {}", rank + 1, series_of(event)), span_of(event)),
                       words::figure(event.observed), words::figure(event.expected),
                       words::figure(event.score)},
                      is_widespread(event)});
    }
    return section(
        "The list",
        fmt::format("The first {}. Values are those of each event's farthest cell.", rows.size()),
        data_table({"Event", "Observed", "Expected", "Score"}, rows));
  }

 private:
  static bool is_widespread(const Event& event) { return !event.other_columns.empty(); }

  [[nodiscard]] std::string series_of(const Event& event) const {
    if (!is_widespread(event)) return columns_(event.column);
    return columns_(event.column) + " and " +
           words::counted(std::ssize(event.other_columns), "other");
  }

  [[nodiscard]] std::string span_of(const Event& event) const {
    if (event.first_row == event.last_row) return rows_(event.first_row);
    return rows_(event.first_row) + " to " + rows_(event.last_row);
  }

  [[nodiscard]] ChartView view_of(std::size_t rank) const {
    const Event& event = found_.events[rank];
    const EventSetting& setting = found_.settings[rank];
    const TraceShape shape = table_.time ? TraceShape::line : TraceShape::dots;
    Trace expected{"expected", "usual range", shape, Tone::guide};
    Trace observed{.name = "observed", .shape = shape};
    Trace marked{.name = "event", .shape = TraceShape::big_dots, .tone = Tone::filled};
    ChartAxis across{"rows", AxisScale::label};
    if (table_.time)
      across = {.scale = table_.time->is_clock ? AxisScale::clock : AxisScale::number};
    std::vector<std::int64_t> shown = evenly_spaced(std::ssize(setting.expected), 600);
    *std::ranges::lower_bound(shown, event.peak_row - setting.first_row) =
        event.peak_row - setting.first_row;
    std::int64_t focus = 0;
    for (const std::int64_t offset : shown) {
      const std::int64_t row = setting.first_row + offset;
      const std::int64_t place = std::ssize(across.positions);
      across.positions.push_back(table_.time ? table_.time->times[row]
                                             : static_cast<double>(place));
      across.labels.push_back(rows_(row));
      const double normal = setting.expected[offset];
      expected.points.push_back(
          {place, normal, normal - 3 * setting.noise[offset], normal + 3 * setting.noise[offset]});
      if (row == event.peak_row) focus = place;
      const double value = value_at(table_.values, row, event.column);
      if (std::isnan(value)) continue;
      observed.points.push_back({place, value});
      if (row >= event.first_row && row <= event.last_row) marked.points.push_back({place, value});
    }
    return {.name = fmt::format("{}. {}", rank + 1, series_of(event)),
            .note = fmt::format("{}; score {}", span_of(event), words::figure(event.score)),
            .traces = {std::move(expected), std::move(observed), std::move(marked)},
            .across = std::move(across),
            .focus = focus};
  }

  const Table& table_;
  const Anomalies& found_;
  Naming rows_;
  Naming columns_;
};

}  // namespace
}  // namespace report

void write_report(const ReportOptions& options, const Table& table, const Anomalies& anomalies,
                  const std::string& path, Outputs& outputs) {
  using namespace report;
  const AnomaliesPage page(table, anomalies, options.first_number);
  Html body = page.summary() + warning_list(options.warnings);
  if (!anomalies.events.empty()) body += page.timeline() + page.pictures() + page.list();
  const std::string subtitle =
      words::shape(row_count(table.values), column_count(table.values), anomalies.known) +
      (options.is_prediction ? "; checked against a saved normal" : "");
  write_page({options.title, subtitle, body}, path, outputs);
}

}  // namespace gapless
