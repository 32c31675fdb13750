#include "network_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "paths.hpp"
#include "shared_options.hpp"

namespace gapless::cli {

Option add_network(Parser& command, NetworkFlags& flags) {
  Section reading(command, "Reading");
  reading.word("--time", "NAME", flags.columns.time, "The column that holds the time");
  reading.word("--source", "NAME", flags.columns.source, "The column of origins");
  reading.word("--target", "NAME", flags.columns.target, "The column of destinations");
  reading.word("--value", "NAME", flags.columns.value, "The column of amounts");
  add_time_options(command, flags.columns.times);

  add_dialect(command, flags.csv);
  Section options(command, "Network");
  NetworkReadOptions& read = flags.reading;
  const Option network = options.word("--network", "FILE", flags.links,
                                      "source,target,cost[,capacity]; or TNTP, GML, GraphML");
  options.word("--nodes", "FILE", flags.nodes, "node,x,y or TNTP: positions for the report");
  for (Option option :
       {options.word("--cost", "NAME", read.cost, "The column or attribute of costs"),
        options.word("--capacity", "NAME", read.capacity, "The column or attribute of capacities"),
        options.word("--node-name", "NAME", read.node_name,
                     "GML, GraphML: id, label or another attribute (default: what matches)"),
        options.number<double>("--toll-weight", read.toll_weight,
                               "TNTP: the cost of a unit of toll"),
        options.number<double>("--distance-weight", read.distance_weight,
                               "TNTP: the cost of a unit of length")}) {
    option.needs(network);
  }
  return network;
}

NetworkFile read_links(const Context& context, const NetworkFlags& flags,
                       const std::vector<std::string>& zones) {
  NetworkReadOptions options = flags.reading;
  options.wanted_ids = zones;
  options.csv = flags.network_csv();
  NetworkFile file = read_network(context, flags.links, options);
  if (flags.nodes.empty()) return file;
  const std::int64_t placed =
      place_nodes(file.network, read_nodes(context, flags.nodes, options.csv));
  if (placed < std::ssize(file.network.nodes)) {
    file.warnings.push_back(fmt::format("{}: gives positions to {} of the {} nodes",
                                        input_name(flags.nodes), placed,
                                        file.network.nodes.size()));
  }
  return file;
}

std::string network_line(const std::string& origin, const NetworkFile& file) {
  return line("Network", fmt::format("{}: {}, {}{}", origin,
                                     words::counted(std::ssize(file.network.nodes), "node"),
                                     words::counted(std::ssize(file.network.links), "link"),
                                     with_column("cost", file.cost)));
}

std::string with_column(const std::string& role, const std::string& name) {
  return name.empty() || name == role
             ? ""
             : fmt::format(", with {}s from \"{:.40}\"", role, words::printable(name));
}

std::string locate_lines(const std::string& path, const std::vector<std::int64_t>& lines) {
  constexpr std::int64_t most_shown = 5;
  const std::int64_t count = std::ssize(lines);
  std::string text = input_name(path) + (count == 1 ? ", line " : ", lines ");
  for (std::int64_t at = 0; at < std::min(count, most_shown); ++at) {
    if (at > 0) text += at + 1 == count ? " and " : ", ";
    text += std::to_string(lines[at]);
  }
  return count > most_shown ? text + " and " + words::grouped(count - most_shown) + " more" : text;
}

void tell_unknown(const std::string& path, const std::vector<UnknownZone>& zones,
                  Outcome& outcome) {
  constexpr std::size_t most_warnings = 10;
  Json& listed = outcome.json["unknown_zones"] = Json::array();
  for (const auto& [id, lines] : zones) {
    listed.push_back({{"zone", id}, {"lines", lines}});
    if (listed.size() > most_warnings) continue;
    outcome.warnings.push_back(fmt::format("{}: the network has no node \"{:.40}\"",
                                           locate_lines(path, lines), words::printable(id)));
  }
  if (zones.size() > most_warnings) {
    outcome.warnings.back() +=
        fmt::format(", nor {} more, which --json lists", zones.size() - most_warnings);
  }
}

}  // namespace gapless::cli
