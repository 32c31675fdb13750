#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "command.hpp"
#include "failures.hpp"
#include "network_flags.hpp"
#include "running.hpp"

namespace gapless::cli {
namespace {

using words::counted;
using words::figure;

class Teller {
 public:
  Teller(const Network& network, const Demand& demand, Outcome& outcome)
      : network_(network), demand_(demand), outcome_(outcome) {}

  [[nodiscard]] Json link_json(std::int64_t link) const {
    return {{"source", network_.nodes[network_.links[link].source].id},
            {"target", network_.nodes[network_.links[link].target].id}};
  }

  void accounts(const char* heading, const Assignment& loaded, Json& json) const {
    const Accounts& sums = loaded.accounts;
    outcome_.text += line(
        heading, fmt::format("{}: {} assigned, {} intrazonal, {} unreachable, {} unknown",
                             figure(sums.demand), figure(sums.assigned), figure(sums.intrazonal),
                             figure(sums.unreachable), figure(sums.unknown)));
    json.update({{"demand", sums.demand},
                 {"assigned", sums.assigned},
                 {"intrazonal", sums.intrazonal},
                 {"unreachable", sums.unreachable},
                 {"unknown", sums.unknown},
                 {"total_cost", loaded.total_cost}});
    std::string how = "on the cheapest paths";
    if (const auto& reached = loaded.convergence) {
      json.update({{"gap", reached->gap}, {"iterations", reached->iterations}});
      how = fmt::format("at equilibrium, to a gap of {:.2g} in {}", reached->gap,
                        counted(reached->iterations, "iteration"));
    }
    outcome_.text += line("", fmt::format("a total cost of {} {}", figure(loaded.total_cost), how));
  }

  void unreachable(const Assignment& loaded) const {
    Json& pairs = outcome_.json["unreachable_pairs"] = Json::array();
    for (const auto& [zones, amount] : loaded.unreachable) {
      pairs.push_back({{"source", demand_.zones[zones.source]},
                       {"target", demand_.zones[zones.target]},
                       {"demand", amount}});
    }
  }

  /// Tells the link and the time at which `measure(cell)` is highest, if it is ever above 0.
  void peak(const char* heading, const std::string& name, const DenseMatrix<double>& loads,
            const std::function<double(std::int64_t)>& measure,
            std::string (*spell)(double)) const {
    double highest = 0;
    std::int64_t found = 0;
    for (std::int64_t cell = 0; cell < std::ssize(loads.values); ++cell) {
      if (const double value = measure(cell); value > highest) {
        highest = value;
        found = cell;
      }
    }
    Json& json = outcome_.json["highest_" + name];
    if (highest == 0) return;
    json = link_json(found % loads.columns);
    std::string text =
        fmt::format("{} {} on {}->{}", name, spell(highest), json["source"].get<std::string>(),
                    json["target"].get<std::string>());
    if (const std::vector<std::string>& times = demand_.table.row_labels; !times.empty()) {
      json["time"] = times[found / loads.columns];
      text += " at " + times[found / loads.columns];
    }
    json[name] = highest;
    outcome_.text += line(heading, text);
  }

 private:
  const Network& network_;
  const Demand& demand_;
  Outcome& outcome_;
};

void tell_loads(const Network& network, const Demand& demand, const LoadOptions& options,
                const LoadResult& result, Outcome& outcome) {
  const Teller tell(network, demand, outcome);
  const DenseMatrix<double>& loads = result.assignment.loads;
  if (result.before) {
    Json before = Json::object();
    tell.accounts("Before", *result.before, before);
    outcome.json["before"] = before;
    for (const std::int32_t link : options.failed)
      outcome.json["failed"].push_back(tell.link_json(link));
    outcome.text += line("Failed", counted(std::ssize(options.failed), "link"));
  }
  tell.accounts(result.before ? "After" : "Demand", result.assignment, outcome.json);
  const auto load = [&](std::int64_t cell) { return loads.values[cell]; };
  const auto fullness = [&](std::int64_t cell) {
    return load(cell) / network.links[cell % loads.columns].capacity.value_or(HUGE_VAL);
  };
  tell.peak("Highest", "load", loads, load, figure);
  tell.peak("", "utilisation", loads, fullness, words::percent);
  if (result.before) {
    const std::vector<double>& before = result.before->loads.values;
    const auto rise = [&](std::int64_t cell) { return load(cell) - before[cell]; };
    tell.peak("", "rise", loads, rise, figure);
  }
  tell.unreachable(result.assignment);
}

std::vector<UnknownZone> unknown_zones(const DemandFile& file, const LoadResult& result) {
  const std::set<std::string> unknown(result.unknown_zones.begin(), result.unknown_zones.end());
  std::vector<UnknownZone> zones;
  for (std::size_t zone = 0; zone < file.zone_lines.size(); ++zone) {
    const std::string& id = file.demand.zones[zone];
    if (unknown.contains(id)) zones.push_back({id, file.zone_lines[zone]});
  }
  return zones;
}

class Load final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section reading(parser, "Reading");
    reading
        .word("demand", "FILE", request.paths.table,
              "[time,]source,target,value; columns named A->B; a matrix; or TNTP")
        .required();
    add_network(parser, flags_).required();
    reading.choice("--duplicates", duplicates_,
                   "How to merge lines for one time and pair (default: sum, with a warning)");

    Section method(parser, "Method");
    method
        .text("--fail", "A,B", "Remove a link both ways, one way (A->B) or a node (A); repeatable",
              [this](const std::string& value) { failures_.push_back(value); })
        .repeatable();
    const Option equilibrium = method.flag("--equilibrium", "Costs grow with the load, as on roads",
                                           [this] { options_.is_equilibrium = true; });
    method.number<double>("--gap", options_.gap, "The relative gap to reach (default: 1e-4)")
        .needs(equilibrium);
    method
        .number<int>("--max-iterations", options_.max_iterations,
                     "For each time step (default: 10000)")
        .needs(equilibrium);

    Section results(parser, "Results");
    results.word("-o,--output", "FILE", request.paths.output, "The loads (default: stdout)");
    results.word("--report", "FILE.html", request.paths.report, "One page with the network drawn");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override {
    return {flags_.links, flags_.nodes};
  }
  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return !request.json && output_paths(request.paths).empty();
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const Paths& paths = request.paths;
    const DemandFile file =
        read_demand(context, paths.table, flags_.columns, duplicates_, flags_.csv);
    const Demand& demand = file.demand;
    const NetworkFile links = read_links(context, flags_, demand.zones);
    const Network& network = links.network;
    options_.failed = failed_links(network, failures_);
    LoadResult result = link_loads(context, options_, network, demand);
    // `tell_unknown` says the same, with the lines.
    std::erase_if(result.warnings, [](const std::string& warning) {
      return warning.find("as the network has no node") != std::string::npos;
    });

    const std::int64_t steps = result.assignment.loads.rows;
    Outcome outcome{
        read_lines(request, file.format,
                   counted(steps, "step") + " x " + counted(std::ssize(demand.pairs), "pair") +
                       with_column("value", file.value_column)) +
            network_line(input_name(flags_.links) + ", " + links.format, links),
        {{"format", file.format},
         {"steps", steps},
         {"pairs", demand.pairs.size()},
         {"holes", result.holes},
         {"nodes", network.nodes.size()},
         {"links", network.links.size()},
         {"device", result.device}},
        joined(file.warnings, links.warnings)};
    tell_loads(network, demand, options_, result, outcome);
    outcome.text += line("Device", result.device);
    tell_unknown(paths.table, unknown_zones(file, result), outcome);
    outcome.warnings = joined(outcome.warnings, result.warnings);

    if (!paths.output.empty()) write_loads(context, network, demand, result, paths.output, outputs);
    if (!paths.report.empty()) {
      write_report(context, {title_of(paths.table), outcome.warnings}, network, demand, options_,
                   result, paths.report, outputs);
    }
    return outcome;
  }

 private:
  NetworkFlags flags_;
  std::optional<Duplicates> duplicates_;
  std::vector<std::string> failures_;
  LoadOptions options_;
};

}  // namespace

Commands load_commands() {
  return {{"load", "Put demand onto the links of a network", std::make_shared<Load>()}};
}

}  // namespace gapless::cli
