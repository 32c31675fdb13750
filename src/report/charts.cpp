#include "report/charts.hpp"

#include <array>
#include <utility>

namespace gapless::report {
namespace {

std::string json_of_trace(const Trace& trace) {
  constexpr std::array shapes = {"line", "dashed", "dots", "big-dots"};
  const auto numbers = [&](double TracePoint::* member) {
    std::vector<double> values;
    values.reserve(trace.points.size());
    for (const TracePoint& point : trace.points) values.push_back(point.*member);
    return json_rounded(values);
  };
  // Places go as the steps between them, which are mostly one digit long.
  std::int64_t place = 0;
  const auto step_to = [&](const TracePoint& point) {
    return std::to_string(point.place - std::exchange(place, point.place));
  };
  const bool has_band = !trace.band_name.empty();
  return json_object({{"name", json_text(trace.name)},
                      {"bandName", json_text(trace.band_name)},
                      {"shape", json_text(shapes.at(static_cast<std::size_t>(trace.shape)))},
                      {"tone", json_of(trace.tone)},
                      {"bridgesGaps", trace.bridges_gaps ? "true" : "false"},
                      {"steps", json_array(trace.points, step_to)},
                      {"values", numbers(&TracePoint::value)},
                      {"lows", has_band ? numbers(&TracePoint::low) : "[]"},
                      {"highs", has_band ? numbers(&TracePoint::high) : "[]"}});
}

std::string json_of_view(const ChartView& view) {
  return json_object({{"name", json_text(view.name)},
                      {"note", json_text(view.note)},
                      {"traces", json_array(view.traces, json_of_trace)},
                      {"across", view.across.positions.empty() ? "null" : json_of(view.across)},
                      {"focus", std::to_string(view.focus)}});
}

}  // namespace

Html draw(const HeatMap& map) {
  return chart_element("heat-map", json_object({{"name", json_text(map.name)},
                                                {"across", json_of(map.across)},
                                                {"down", json_of(map.down)},
                                                {"measure", json_of(map.measure)},
                                                {"tone", json_of(map.tone)},
                                                {"values", json_rounded(map.values)}}));
}

Html draw(const LineChart& chart) {
  return chart_element("line-chart",
                       json_object({{"name", json_text(chart.name)},
                                    {"across", json_of(chart.across)},
                                    {"up", json_of(chart.up)},
                                    {"viewNoun", json_text(chart.view_noun)},
                                    {"views", json_array(chart.views, json_of_view)},
                                    {"firstView", std::to_string(chart.first_view)}}));
}

}  // namespace gapless::report
