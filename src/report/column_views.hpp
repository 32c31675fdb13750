// One column of a filled table, as a view of a line chart.
#pragma once

#include <cstdint>
#include <string>

#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/fills.hpp"

namespace gapless::report {

struct SeriesView {
  ChartView view;                ///< With its longest gap in focus.
  std::int64_t longest_gap = 0;  ///< In steps that were filled.
};

/// A series over time. A bin of several steps shows their mean, in a band of their extremes.
SeriesView series_view(const Fills& fills, std::int64_t column, const Bins& steps,
                       const std::string& interval_name);

/// Rows without an order of their own, sorted by value. Of many, evenly spaced ones are shown.
ChartView sorted_view(const Fills& fills, std::int64_t column, const Naming& row_names,
                      const std::string& interval_name);

}  // namespace gapless::report
