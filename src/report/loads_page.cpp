#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gapless/error.hpp"
#include "gapless/network_report.hpp"
#include "gapless/words.hpp"
#include "report/bins.hpp"
#include "report/charts.hpp"
#include "report/network_map.hpp"
#include "report/page.hpp"

namespace gapless {
namespace report {
namespace {

constexpr std::size_t most_listed = 10;

/// For each link, over all steps.
struct LinkFigures {
  LinkFigures(const Network& network, const LoadResult& result) {
    const DenseMatrix<double>& loads = result.assignment.loads;
    mean = peak = change = fullness = std::vector<double>(loads.columns);
    for (std::int64_t cell = 0; cell < std::ssize(loads.values); ++cell) {
      const std::int64_t link = cell % loads.columns;
      const double load = loads.values[cell];
      mean[link] += load / loads.rows;
      peak[link] = std::max(peak[link], load);
      fullness[link] = peak[link] / network.links[link].capacity.value_or(HUGE_VAL);
      if (result.before) change[link] += (load - result.before->loads.values[cell]) / loads.rows;
    }
    for (std::int64_t link = 0; link < loads.columns; ++link) {
      if (std::abs(change[link]) < 1e-9 * mean[link]) change[link] = 0;
    }
  }

  std::vector<double> mean;
  std::vector<double> peak;
  std::vector<double> change;    ///< Of the mean.
  std::vector<double> fullness;  ///< The peak's share of the capacity, or 0 without one.
};

Html load_headlines(const Network& network, const Assignment& loaded, const LinkFigures& figures) {
  const Accounts& sums = loaded.accounts;
  std::string note = "of a demand of " + words::figure(sums.demand);
  for (const auto& [amount, name] : {std::pair(sums.intrazonal, "intrazonal"),
                                     {sums.unreachable, "unreachable"},
                                     {sums.unknown, "unknown"}}) {
    if (amount > 0) note += fmt::format("; {} {}", words::figure(amount), name);
  }
  std::vector<Headline> list = {
      {"Assigned", words::percent(sums.demand > 0 ? sums.assigned / sums.demand : 0), note}};
  for (const std::int32_t link : largest(figures.peak, 1)) {
    list.push_back({"Highest load", words::figure(figures.peak[link]), link_name(network, link)});
  }
  for (const std::int32_t link : largest(figures.fullness, 1)) {
    const auto over = std::ranges::count_if(figures.fullness, [](double each) { return each > 1; });
    list.push_back({"Highest utilisation", words::percent(figures.fullness[link]),
                    fmt::format("{}; {} over capacity", link_name(network, link),
                                words::counted(over, "link"))});
  }
  for (const std::int32_t link : largest(figures.change, 1)) {
    list.push_back({loaded.loads.rows > 1 ? "Largest mean rise" : "Largest rise",
                    words::figure(figures.change[link]), link_name(network, link)});
  }
  return headlines(list);
}

NetworkMap map_of(const LinkFigures& figures, const LinkLayer& failed, bool has_steps) {
  const auto view_of = [&](const std::string& name, const std::vector<double>& loads) {
    LinkLayer within{"load"};
    LinkLayer over{has_steps ? "load, at times over capacity" : "load, over capacity",
                   Tone::filled};
    for (const std::int32_t link : largest(loads, loads.size())) {
      (figures.fullness[link] > 1 ? over : within).add(link, loads[link]);
    }
    const double widest = std::ranges::max(loads);
    return NetworkView{name, "the widest is " + words::figure(widest), {within, over, failed}};
  };
  NetworkMap map{"Links by load", {view_of(has_steps ? "Mean load" : "Load", figures.mean)}};
  if (has_steps) map.views.push_back(view_of("Peak load", figures.peak));
  if (failed.links.empty()) return map;
  LinkLayer less{"falls by"};
  LinkLayer more{"rises by", Tone::filled};
  for (std::int32_t link = 0; link < std::ssize(figures.change); ++link) {
    const double change = figures.change[link];
    if (change == 0 || std::ranges::binary_search(failed.links, link)) continue;
    (change > 0 ? more : less).add(link, std::abs(change));
  }
  map.views.insert(map.views.begin(),
                   {"Change", "what the failure does to the other links", {less, more, failed}});
  return map;
}

Html time_section(const Network& network, const Table& demand, const LoadResult& result,
                  const LinkFigures& figures) {
  constexpr std::int64_t most_points = 2016;
  constexpr std::size_t most_views = 20;
  const Bins bins(result.assignment.loads.rows, most_points);
  const Naming rows{demand.row_labels};
  LineChart chart{.name = "Loads over time",
                  .across = demand.time ? bins.time_axis(*demand.time, rows) : bins.axis("", rows),
                  .view_noun = "Link"};
  for (const std::int32_t link : largest(figures.peak, most_views)) {
    const auto trace_of = [&](Trace trace, const auto& value_at) {
      for (std::int64_t bin = 0; bin < bins.count(); ++bin) {
        double peak = 0;
        for (auto row = bins.begin(bin); row < bins.end(bin); ++row)
          peak = std::max(peak, value_at(row));
        trace.points.push_back({bin, peak});
      }
      return trace;
    };
    ChartView view{link_name(network, link), "peak " + words::figure(figures.peak[link])};
    view.traces.push_back(
        trace_of({"load"}, [&](auto row) { return result.assignment.loads(row, link); }));
    view.focus = std::ranges::max(view.traces.front().points, {}, &TracePoint::value).place;
    if (result.before) {
      view.traces.push_back(trace_of({.name = "before the failure", .tone = Tone::guide},
                                     [&](auto row) { return result.before->loads(row, link); }));
    }
    // A capacity far above the load would flatten it.
    if (figures.fullness[link] > 0.5) {
      view.traces.push_back(trace_of({"capacity", "", TraceShape::dashed, Tone::filled}, [&](auto) {
        return network.links[link].capacity.value_or(0);
      }));
    }
    chart.views.push_back(std::move(view));
  }
  if (chart.views.empty() || bins.count() < 2) return {};
  return section("The busiest links over time",
                 bins.length() > 1
                     ? fmt::format("Each point is the peak of {} steps.", bins.length())
                     : "From the highest peak down.",
                 draw(chart));
}

Html busiest_section(const Network& network, const LinkFigures& figures, bool has_steps) {
  std::vector<DataRow> rows;
  const double highest = std::ranges::max(figures.peak);
  std::vector<std::string> titles = {"Link", "Load", "Utilisation"};
  if (std::ranges::max(figures.fullness) == 0) titles.pop_back();
  for (const std::int32_t link : largest(figures.peak, most_listed)) {
    const double fullness = figures.fullness[link];
    rows.push_back({{link_name(network, link),
                     with_bar(words::figure(figures.peak[link]), figures.peak[link] / highest),
                     fullness > 0 ? words::percent(fullness) : "-"},
                    fullness > 1});
    rows.back().cells.resize(titles.size());
  }
  return section("The busiest links", has_steps ? "Each at its own peak." : "",
                 data_table(titles, rows));
}

Html change_section(const Network& network, const LinkFigures& figures, const LinkLayer& failed,
                    bool has_steps) {
  std::vector<double> sizes = figures.change;
  for (double& size : sizes) size = std::abs(size);
  for (const std::int32_t link : failed.links) sizes[link] = 0;
  std::vector<DataRow> rows;
  for (const std::int32_t link : largest(sizes, most_listed)) {
    const double change = figures.change[link];
    rows.push_back(
        {{link_name(network, link), words::figure(std::max(0.0, figures.mean[link] - change)),
          words::figure(figures.mean[link]), (change > 0 ? "+" : "") + words::figure(change)}});
  }
  if (rows.empty()) return {};
  return section(
      "The largest changes",
      has_steps ? "Of the mean load, on the links that remain." : "On the links that remain.",
      data_table({"Link", "Before", "After", "Change"}, rows));
}

Html unreachable_section(const Demand& demand, const Assignment& loaded) {
  std::vector<DataRow> rows;
  for (const auto& [zones, amount] : loaded.unreachable) {
    if (rows.size() == most_listed) break;
    rows.push_back({{pair_name(demand.zones[zones.source], demand.zones[zones.target]),
                     words::figure(amount)}});
  }
  if (rows.empty()) return {};
  return section("Unreachable", words::counted(loaded.unreachable_pairs, "pair") + " with no path.",
                 data_table({"Pair", "Demand"}, rows));
}

}  // namespace
}  // namespace report

void write_report(const Context& context, const ReportOptions& page, const Network& network,
                  const Demand& demand, const LoadOptions& options, const LoadResult& result,
                  const std::string& path, Outputs& outputs) {
  using namespace report;
  if (network.links.empty()) throw Error(ErrorKind::bad_input, "the network has no link to draw");
  const Assignment& loaded = result.assignment;
  const bool has_steps = loaded.loads.rows > 1;
  const LinkFigures figures(network, result);
  LinkLayer failed{"failed", Tone::guide, options.failed};
  std::ranges::sort(failed.links);

  std::string subtitle = network_size(network);
  if (has_steps) subtitle += ", " + words::counted(loaded.loads.rows, "step");
  if (result.before) subtitle += "; " + words::counted(std::ssize(failed.links), "failed link");
  subtitle += loaded.convergence
                  ? fmt::format("; at equilibrium, to a gap of {:.2g}", loaded.convergence->gap)
                  : "; on the cheapest paths";
  const Html body = load_headlines(network, loaded, figures) + warning_list(page.warnings) +
                    network_section(context, network, map_of(figures, failed, has_steps),
                                    "The network", "A link's width shows its traffic.") +
                    time_section(network, demand.table, result, figures) +
                    side_by_side(busiest_section(network, figures, has_steps) +
                                 change_section(network, figures, failed, has_steps) +
                                 unreachable_section(demand, loaded));
  write_page({page.title, subtitle, body}, path, outputs);
}

}  // namespace gapless
