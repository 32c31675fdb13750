#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gapless/network_report.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/network_map.hpp"
#include "report/page.hpp"

namespace gapless {
namespace report {
namespace {

using SlotName = std::function<std::string(std::int64_t)>;

Html route_headlines(const Network& network, const RouteOptions& options, const RouteResult& result,
                     const SlotName& time_of) {
  const auto moves = std::ranges::count_if(
      result.stops, [](const RouteStop& stop) { return stop.link.has_value(); });
  const RouteStop& last = result.stops.back();
  return headlines(
      {{"Value", words::figure(result.value),
        options.seeks_pickups ? "of the trips that begin where it is"
                              : "the importance of its links, when it takes them"},
       {"Links taken", words::grouped(moves),
        "and " + words::counted(std::ssize(result.stops) - 1 - moves, "slot") + " of waiting"},
       {"Ends at", network.nodes[last.node].id, time_of(last.slot)},
       {"Trips used", words::grouped(std::ranges::count(result.fates, TripFate::used)),
        "of " + words::grouped(std::ssize(result.fates))}});
}

NetworkMap map_of(const RouteResult& result, const std::vector<double>& totals) {
  LinkLayer all{"importance over the horizon"};
  for (const std::int32_t link : largest(totals, totals.size())) all.add(link, totals[link]);
  NetworkMap map{"The route"};
  std::map<std::int32_t, double> gains;
  for (const RouteStop& stop : result.stops) {
    map.focus.push_back(stop.node);
    if (stop.link) gains[*stop.link] += stop.weight;
  }
  LinkLayer gaining{"the route gains", Tone::filled};
  LinkLayer passing{"the route passes", Tone::filled};
  for (const auto& [link, gain] : gains) {
    gain > 0 ? gaining.add(link, gain) : passing.links.push_back(link);
  }
  map.views = {{"The route", "widths are what it gains as it takes each link", {passing, gaining}},
               {"All links", "widths are their importance, over all slots", {all}}};
  const std::int32_t first = map.focus.front();
  const std::int32_t last = map.focus.back();
  map.marks = {{first, first == last ? "start and end" : "start"}};
  if (first != last) map.marks.push_back({last, "end"});
  return map;
}

Html time_section(const Network& network, const RouteResult& result,
                  const std::vector<double>& totals, const TimeAxis& axis,
                  const SlotName& time_of) {
  constexpr std::int64_t most_points = 2016;
  constexpr std::size_t most_views = 10;
  const DenseMatrix<double>& importance = result.importance;
  const Bins bins(importance.rows, most_points);
  std::vector<std::string> labels(importance.rows);
  for (std::int64_t slot = 0; slot < importance.rows; ++slot) labels[slot] = time_of(slot);
  const auto blank = [&](Trace trace) {
    for (std::int64_t bin = 0; bin < bins.count(); ++bin) trace.points.push_back({bin});
    return trace;
  };
  Trace gained = blank({.name = "the route gains", .tone = Tone::filled});
  for (const RouteStop& stop : result.stops) {
    if (stop.slot < importance.rows) gained.points[stop.slot / bins.length()].value += stop.weight;
  }
  LineChart chart{.name = "Importance over time",
                  .across = bins.time_axis(axis, {labels}),
                  .view_noun = "Link"};
  for (const std::int32_t link : largest(totals, most_views)) {
    Trace own = blank({"this link"});
    for (std::int64_t slot = 0; slot < importance.rows; ++slot) {
      own.points[slot / bins.length()].value += importance(slot, link);
    }
    chart.views.push_back(
        {link_name(network, link), words::figure(totals[link]) + " in all", {own, gained}});
  }
  if (chart.views.empty()) return {};
  return section(
      "The busiest links over time",
      fmt::format("The value of the trips that enter a link in {}, beside the route's gain.",
                  bins.length() > 1 ? words::counted(bins.length(), "slot") : "a slot"),
      draw(chart));
}

Html steps_section(const Network& network, const RouteResult& result, const SlotName& time_of) {
  constexpr std::size_t most_rows = 200;
  std::vector<RouteStop> steps;
  for (const RouteStop& stop : std::span(result.stops).first(result.stops.size() - 1)) {
    if (!stop.link && !steps.empty() && !steps.back().link) {
      steps.back().weight += stop.weight;
    } else {
      steps.push_back(stop);
    }
  }
  steps.resize(std::min(most_rows, steps.size()));
  const double best = std::ranges::max(steps, {}, &RouteStop::weight).weight;
  std::vector<DataRow> rows;
  rows.reserve(steps.size());
  for (const RouteStop& step : steps) {
    rows.push_back(
        {{step.link ? link_name(network, *step.link) : "wait at " + network.nodes[step.node].id,
          time_of(step.slot), with_bar(words::figure(step.weight), step.weight / best)}});
  }
  return section("Step by step",
                 rows.size() == most_rows ? fmt::format("The first {} steps.", most_rows) : "",
                 data_table({"Step", "From", "Gain"}, rows));
}

}  // namespace
}  // namespace report

void write_report(const Context& context, const ReportOptions& page, const Network& network,
                  const RouteOptions& options, const RouteResult& result,
                  const TimeSpelling& spelling, const std::string& path, Outputs& outputs) {
  using namespace report;
  const DenseMatrix<double>& importance = result.importance;
  std::vector<double> totals(importance.columns);
  TimeAxis axis{.is_clock = spelling.is_clock()};
  for (std::int64_t slot = 0; slot < importance.rows; ++slot) {
    axis.times.push_back(options.start + options.slot * slot);
    for (std::int64_t link = 0; link < importance.columns; ++link)
      totals[link] += importance(slot, link);
  }
  const SlotName time_of = [&](std::int64_t slot) {
    return spelling(options.start + options.slot * slot);
  };
  const std::string subtitle = fmt::format(
      "From {} at {}, for {}{}; {}", options.from, time_of(0),
      words::counted(options.horizon, "slot"),
      axis.is_clock ? " of " + words::duration(options.slot) : "", network_size(network));
  const Html body = route_headlines(network, options, result, time_of) +
                    warning_list(page.warnings) +
                    network_section(context, network, map_of(result, totals), "The route",
                                    "Of all routes, it gains the most.") +
                    time_section(network, result, totals, axis, time_of) +
                    steps_section(network, result, time_of);
  write_page({page.title, subtitle, body}, path, outputs);
}

}  // namespace gapless
