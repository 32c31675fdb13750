#include "report/column_views.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cells.hpp"
#include "core/evenly_spaced.hpp"

namespace gapless::report {
namespace {

constexpr std::int64_t most_sorted_rows = 160;

/// Gathers the cells of one bin into one point.
class PointMaker {
 public:
  void add(double value, double low, double high) {
    ++count_;
    // Unlike a sum, a running mean of finite values cannot overflow.
    mean_ += value / count_ - mean_ / count_;
    low_ = std::fmin(low_, low);
    high_ = std::fmax(high_, high);
  }

  void append_to(Trace& trace, std::int64_t place) const {
    if (count_ > 0) trace.points.push_back({place, mean_, low_, high_});
  }

 private:
  double count_ = 0;
  double mean_ = 0;
  double low_ = hole<>;
  double high_ = hole<>;
};

Trace with_band_if_any(Trace trace, const std::string& name) {
  const auto has_band = [](const TracePoint& point) { return !std::isnan(point.low); };
  if (std::ranges::any_of(trace.points, has_band)) trace.band_name = name;
  return trace;
}

}  // namespace

SeriesView series_view(const Fills& fills, std::int64_t column, const Bins& steps,
                       const std::string& interval_name) {
  const bool is_binned = steps.length() > 1;
  Trace known{.name = "known", .band_name = is_binned ? "range" : ""};
  Trace filled{.name = "filled", .tone = Tone::filled, .bridges_gaps = true};
  SeriesView series;
  std::int64_t gap = 0;
  for (std::int64_t bin = 0; bin < steps.count(); ++bin) {
    PointMaker known_point;
    PointMaker filled_point;
    for (std::int64_t row = steps.begin(bin); row < steps.end(bin); ++row) {
      const Answer answer = fills.at({row, column});
      const bool is_known = answer.status == CellStatus::known;
      const bool is_fill = !is_known && !std::isnan(answer.value);
      if (is_known) known_point.add(answer.value, answer.value, answer.value);
      if (is_fill) filled_point.add(answer.value, answer.lower, answer.upper);
      gap = is_fill ? gap + 1 : 0;
      if (gap > series.longest_gap) {
        series.longest_gap = gap;
        series.view.focus = (row - gap / 2) / steps.length();
      }
    }
    known_point.append_to(known, bin);
    filled_point.append_to(filled, bin);
  }
  series.view.traces = {std::move(known), with_band_if_any(std::move(filled), interval_name)};
  return series;
}

ChartView sorted_view(const Fills& fills, std::int64_t column, const Naming& row_names,
                      const std::string& interval_name) {
  std::vector<std::pair<double, std::int64_t>> rows;
  for (std::int64_t row = 0; row < row_count(fills.table.values); ++row) {
    const double value = fills.at({row, column}).value;
    if (!std::isnan(value)) rows.emplace_back(value, row);
  }
  std::ranges::sort(rows);

  ChartAxis across{"rows, from the lowest value to the highest", AxisScale::label};
  Trace known{.name = "known", .shape = TraceShape::dots};
  Trace filled{.name = "filled", .shape = TraceShape::dots, .tone = Tone::filled};
  for (const std::int64_t rank : evenly_spaced(std::ssize(rows), most_sorted_rows)) {
    const std::int64_t row = rows[rank].second;
    const std::int64_t place = std::ssize(across.positions);
    const Answer answer = fills.at({row, column});
    (answer.status == CellStatus::known ? known : filled)
        .points.push_back({place, answer.value, answer.lower, answer.upper});
    across.positions.push_back(static_cast<double>(place));
    across.labels.push_back(row_names(row));
  }
  const bool is_sample = rows.size() > across.positions.size();
  return {.note = is_sample ? "; " + std::to_string(most_sorted_rows) + " drawn" : "",
          .traces = {std::move(known), with_band_if_any(std::move(filled), interval_name)},
          .across = std::move(across)};
}

}  // namespace gapless::report
