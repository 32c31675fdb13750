// The pictures that a page can hold. They know nothing of filling.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/chart_data.hpp"
#include "report/html.hpp"

namespace gapless::report {

/// A grid of patches, whose colour deepens from 0 to the highest value.
struct HeatMap {
  std::string name;  ///< For screen readers.
  ChartAxis across;
  ChartAxis down;
  ChartAxis measure;  ///< What the values are.
  Tone tone = Tone::filled;
  std::vector<double> values;  ///< Line after line, from the top.
};

enum class TraceShape { line, dashed, dots, big_dots };

struct TracePoint {
  std::int64_t place = 0;  ///< Which of the axis's positions.
  double value = 0;
  double low = 0;  ///< Of the band; NaN like `high` where there is none.
  double high = 0;
};

/// A line breaks where its points skip a place.
struct Trace {
  std::string name;
  std::string band_name;  ///< Empty if it has no band.
  TraceShape shape = TraceShape::line;
  Tone tone = Tone::known;
  bool bridges_gaps = false;       ///< Each of its runs is tied to the first trace on either side.
  std::vector<TracePoint> points;  ///< By rising place.
};

/// One of the pictures that a reader picks among.
struct ChartView {
  std::string name;
  std::string note;
  std::vector<Trace> traces;
  ChartAxis across;        ///< Without positions, the chart's own is used.
  std::int64_t focus = 0;  ///< The place that is in sight at first, if not all of them fit.
};

struct LineChart {
  std::string name;  ///< For screen readers.
  ChartAxis across;
  ChartAxis up;
  std::string view_noun;  ///< What a view is of, such as "Series". Empty for no choice of views.
  std::vector<ChartView> views;
  std::int64_t first_view = 0;
};

Html draw(const HeatMap& map);
Html draw(const LineChart& chart);

}  // namespace gapless::report
