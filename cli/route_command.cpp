#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "command.hpp"
#include "network_flags.hpp"
#include "route_times.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

using words::counted;

void tell_trips(const std::string& path, const TripFile& file, const RouteResult& result,
                Outcome& outcome) {
  struct Kind {
    TripFate fate;
    const char* name;
    const char* fault;  ///< Null if nothing is amiss, or if `tell_unknown` tells it.
  };
  constexpr auto kinds = std::to_array<Kind>(
      {{TripFate::used, "used", nullptr},
       {TripFate::outside, "outside", nullptr},
       {TripFate::late, "late", nullptr},
       {TripFate::intrazonal, "intrazonal", nullptr},
       {TripFate::unreachable, "unreachable", "no path leads to the trip's target"},
       {TripFate::unknown, "unknown", nullptr},
       {TripFate::no_value, "no_value", "the trip's value is empty or negative"}});
  std::string text;
  outcome.json["trips"] = result.fates.size();
  for (const auto& [fate, name, fault] : kinds) {
    const std::int64_t count = std::ranges::count(result.fates, fate);
    outcome.json[name] = count;
    if (count > 0)
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", words::grouped(count), name);
    if (!fault) continue;
    std::vector<std::int64_t> lines;
    for (std::size_t trip = 0; trip < file.lines.size(); ++trip) {
      if (result.fates[trip] == fate) lines.push_back(file.lines[trip]);
    }
    outcome.json[std::string(name) + "_lines"] = lines;
    if (count == 0) continue;
    outcome.warnings.push_back(
        fmt::format("{}: {}, so it is left out", locate_lines(path, lines), fault));
  }
  std::ranges::replace(text, '_', ' ');
  outcome.text += line("Trips", text);
}

std::vector<UnknownZone> unknown_zones(const TripFile& file, const Network& network,
                                       const RouteResult& result) {
  std::set<std::string_view> known;
  for (const Node& node : network.nodes) known.insert(node.id);
  std::map<std::int32_t, std::vector<std::int64_t>> lines;
  for (std::size_t trip = 0; trip < file.lines.size(); ++trip) {
    if (result.fates[trip] != TripFate::unknown) continue;
    const auto [source, target] = file.trips.list[trip].zones;
    for (const std::int32_t zone : std::set{source, target}) {
      if (!known.contains(file.trips.zones[zone])) lines[zone].push_back(file.lines[trip]);
    }
  }
  std::vector<UnknownZone> zones;
  zones.reserve(lines.size());
  for (auto& [zone, own] : lines) zones.push_back({file.trips.zones[zone], std::move(own)});
  return zones;
}

void tell_route(const Network& network, const RouteOptions& options, const RouteResult& result,
                const TimeSpelling& spelling, Outcome& outcome) {
  constexpr std::size_t longest_text = 160;
  outcome.json["value"] = result.value;
  Json nodes;
  Json times;
  std::string text = options.from;
  for (const RouteStop& stop : result.stops) {
    nodes.push_back(network.nodes[stop.node].id);
    times.push_back(spelling(options.start + stop.slot * options.slot));
    if (!stop.link || text.ends_with("...")) continue;
    const std::string& next = network.nodes[network.links[*stop.link].target].id;
    text += text.size() > longest_text ? " ..." : " -> " + next;
  }
  outcome.json.update({{"nodes", nodes}, {"times", times}, {"device", result.device}});
  const std::string length = spelling.is_clock() ? " of " + words::duration(options.slot) : "";
  outcome.text +=
      line("Route", text) +
      line("Value", fmt::format("{} in {}{}, on {}", words::figure(result.value),
                                counted(options.horizon, "slot"), length, result.device));
}

class Route final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section reading(parser, "Reading");
    reading.word("trips", "FILE", request.paths.table, "time,source,target[,value][,end]")
        .required();
    const Option network = add_network(parser, flags_);
    reading.word("--end", "NAME", flags_.columns.end, "The column that holds the time of arrival");

    Section route(parser, "Route");
    const auto span = [&](const std::string& name, std::optional<Span>& target, const char* help) {
      return route.text(name, "SPAN", help, [name, &target](const std::string& value) {
        target = parse_span(name, value);
        if (target->amount == 0) reject_value(name, value, "a length above 0");
      });
    };
    route.word("--from", "NODE", options_.from, "Where the route starts").required();
    route.text("--to", "NODE", "Where it must end (default: anywhere)",
               [this](const std::string& value) { options_.to = value; });
    route.word("--start", "TIME", times_.start, "When it starts").required();
    span("--slot", times_.slot, "The step of time, such as 5m");
    span("--horizon", times_.horizon, "How long it lasts: 2h, or a number of slots").required();
    span("--period", times_.period,
         "Count trips of any date at their time of day (1d) or week (1w)");
    span("--cost-unit", times_.cost_unit, "The time that a cost of 1 stands for (default: 1s)")
        .needs(network);
    route
        .number<int>("--min-trips", fewest_trips_, "Without a network: the fewest that make a link")
        .excludes(network);
    route.flag("--count-once", "Share a trip's value among its links; else each gets all of it",
               [this] { options_.counts_once = true; });

    route.flag("--pickups", "Seek the trips that begin where the route is, and not busy links",
               [this] { options_.seeks_pickups = true; });

    Section results(parser, "Results");
    Paths& paths = request.paths;
    results.word("-o,--output", "FILE", paths.output, "The route (default: stdout)");
    results.word("--importance", "FILE", importance_, "The weight of each link in each slot");
    results.word("--demand", "FILE", demand_, "The trips that were used, summed by slot and pair");
    results.word("--report", "FILE.html", paths.report, "One page with the route drawn");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override {
    return {flags_.links, flags_.nodes};
  }
  [[nodiscard]] std::vector<std::string> other_outputs() const override {
    return {importance_, demand_};
  }
  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return !request.json && output_paths(request.paths).empty();
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const Paths& paths = request.paths;
    const TripFile file = read_trips(context, paths.table, flags_.columns, flags_.csv);
    set_times(times_, file.spelling, options_);
    if (file.spelling.is_clock()) options_.zone = flags_.columns.times.zone;
    const NetworkFile links = flags_.links.empty() ? links_of(request, file.trips)
                                                   : read_links(context, flags_, file.trips.zones);
    const Network& network = links.network;
    const RouteResult result = best_route(context, options_, network, file.trips);

    const auto [first, last] = std::ranges::minmax(file.trips.list, {}, &Trip::time);
    Outcome outcome{
        read_lines(request, counted(std::ssize(file.lines), "trip"),
                   "from " + file.spelling(first.time) + " to " + file.spelling(last.time) +
                       (file.value_column.empty() ? ", each with a value of 1"
                                                  : with_column("value", file.value_column))) +
            network_line(flags_.links.empty() ? "from the trips" : input_name(flags_.links), links),
        {{"slots", options_.horizon}, {"links", network.links.size()}},
        joined(file.warnings, links.warnings)};
    if (!file.spelling.is_clock() && times_.slot && times_.slot->is_seconds) {
      outcome.text +=
          line("Time", "each number is a slot of " + words::duration(times_.slot->amount));
    }
    tell_unknown(paths.table, unknown_zones(file, network, result), outcome);
    tell_trips(paths.table, file, result, outcome);
    tell_route(network, options_, result, file.spelling, outcome);
    outcome.warnings = joined(outcome.warnings, result.warnings);

    write_route(context, network, options_, result, file.spelling,
                {paths.output, importance_, demand_}, outputs);
    if (!paths.report.empty()) {
      write_report(context, {title_of(paths.table), outcome.warnings}, network, options_, result,
                   file.spelling, paths.report, outputs);
    }
    return outcome;
  }

 private:
  [[nodiscard]] NetworkFile links_of(const Request& request, const Trips& trips) const {
    std::vector<Node> nodes;
    if (!flags_.nodes.empty())
      nodes = read_nodes(request.context, flags_.nodes, flags_.network_csv());
    NetworkFile file{network_of(trips, nodes, fewest_trips_)};
    if (!file.network.links.empty()) return file;
    throw Error(
        ErrorKind::bad_option,
        fmt::format("{}: no two nodes have {} with an end between them, so there are no travel "
                    "times; name the column of arrivals with --end, or give --network",
                    input_name(request.paths.table), counted(fewest_trips_, "trip")));
  }

  NetworkFlags flags_;
  TimeFlags times_;
  RouteOptions options_;
  int fewest_trips_ = 1;
  std::string importance_;
  std::string demand_;
};

}  // namespace

Commands route_commands() {
  return {{"route", "Find the route through time that follows the most trips",
           std::make_shared<Route>()}};
}

}  // namespace gapless::cli
