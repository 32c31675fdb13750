// One column of a filled table, as a view of a line chart.
#pragma once

#include <cstdint>
#include <string>

#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/fills.hpp"

namespace gapless::report {

/// A series over time. A bin of several steps shows their mean, in a band of their extremes.
ChartView series_view(const Fills& fills, std::int64_t column, const Bins& steps,
                      const std::string& interval_name);

/// Rows without an order of their own, sorted by value. Of many, evenly spaced ones are shown.
ChartView sorted_view(const Fills& fills, std::int64_t column, const Naming& row_names,
                      const std::string& interval_name);

/// The longest run of places that a trace has a point for.
struct PlaceRun {
  std::int64_t first = 0;
  std::int64_t length = 0;
};

PlaceRun longest_run(const Trace& trace);

}  // namespace gapless::report
