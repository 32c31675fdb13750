#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "io/column_names.hpp"
#include "io/elements.hpp"
#include "io/text_encoding.hpp"
#include "network_io/formats.hpp"
#include "table/label_index.hpp"

namespace gapless {
namespace {

/// Nothing if the column is absent, or the field empty.
std::optional<double> number_in(const NamedCsv::Line& line, std::optional<std::size_t> column) {
  const double number = column ? line.number_or_hole(*column) : hole<>;
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

NetworkFile read_csv_network(const Context& context, const Input& input,
                             const NetworkReadOptions& options) {
  const NamedCsv csv(context, input, options.csv, "source,target,cost[,capacity]");
  const auto end = [&](bool (*test)(std::string_view), NamedCsv::Names others, const char* role) {
    return csv.require(csv.find(test) ? csv.find(test) : csv.find(others), role);
  };
  const std::size_t source = end(names_source, {"fromnodeid", "fromnode", "initnode"}, "source");
  const std::size_t target = end(names_target, {"tonodeid", "tonode", "termnode"}, "target");
  const auto cost = named_or(
      csv, options.cost, "--cost",
      csv.find({"cost", "weight", "metric", "traveltime", "freeflowtime", "length", "distance"}));
  const auto capacity = named_or(csv, options.capacity, "--capacity", csv.find({"capacity"}));
  const auto alpha = csv.find({"alpha", "b"});
  const auto beta = csv.find({"beta", "power"});

  NetworkFile file{.format = "CSV"};
  csv.csv().add_warnings(file.warnings);
  if (cost) file.cost = csv.names()[*cost];
  if (!cost) file.warnings.push_back(no_costs(input));
  LabelIndex ids;
  const auto node = [&](std::string_view id) {
    const std::int32_t number = ids.add(id);
    if (number == std::ssize(file.network.nodes)) file.network.nodes.push_back({std::string(id)});
    return number;
  };
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    const Link link{node(line.id(source)),
                    node(line.id(target)),
                    cost ? line.number(*cost) : 1,
                    number_in(line, capacity),
                    number_in(line, alpha).value_or(Link().alpha),
                    number_in(line, beta).value_or(Link().beta)};
    add_link(csv.input(), line.place(), link, file.network);
  });
  return file;
}

NetworkFile read_any_network(const Context& context, const Input& input,
                             const NetworkReadOptions& options) {
  const bool is_tntp = looks_like_tntp(input.bytes());
  const bool is_graphml = looks_like_graphml(input.bytes());
  const bool is_graph = is_graphml || looks_like_gml(input.bytes());
  const auto require = [&](bool holds, const char* cause) {
    require_option(holds, input.name() + ": " + cause);
  };
  require(is_tntp || (options.toll_weight == 0 && options.distance_weight == 0),
          "is not TNTP, so --toll-weight and --distance-weight mean nothing; leave them out");
  require(!is_tntp || (options.cost.empty() && options.capacity.empty()),
          "is TNTP, whose columns are fixed; leave out --cost and --capacity");
  require(is_graph || options.node_name.empty(), "is not GML or GraphML; leave out --node-name");
  if (is_tntp) return read_tntp_network(context, input, options);
  if (!is_graph) return read_csv_network(context, input, options);
  const bool is_totem = is_graphml && root_path(context, input) == "/domain";
  const auto read_graph = is_totem ? read_totem_domain : (is_graphml ? read_graphml : read_gml);
  // XML names its own encoding.
  const Input text = is_graphml ? input : decode_text(context, input, options.csv.encoding);
  NetworkFile file = network_of(text, read_graph(context, text), options);
  file.format = is_totem ? "TOTEM XML" : (is_graphml ? "GraphML" : "GML");
  return file;
}

/// The first column that has `word` as a part of its name, as "centroid_x_ft" has "x".
std::optional<std::size_t> coordinate(const NamedCsv& csv, NamedCsv::Names names,
                                      const std::string& word) {
  if (const auto column = csv.find(names)) return column;
  for (std::size_t column = 0; column < csv.names().size(); ++column) {
    const std::string name = "_" + lower_case(csv.names()[column]) + "_";
    if (name.find("_" + word + "_") != std::string::npos) return column;
  }
  return std::nullopt;
}

}  // namespace

std::string no_costs(const Input& input) {
  return input.name() + ": no cost was found, so each link costs 1; --cost can name one";
}

void add_link(const Input& input, const char* place, Link link, Network& network) {
  const auto check = [&](double value, std::string_view name) {
    if (value >= 0) return;
    input.reject(place,
                 fmt::format("the link from {} to {} has a negative {}, {}; make it 0 or more",
                             excerpt(network.nodes[link.source].id),
                             excerpt(network.nodes[link.target].id), name, value));
  };
  check(link.cost, "cost");
  check(link.fixed_cost, "cost of toll and length");
  check(link.capacity.value_or(0), "capacity");
  check(link.alpha, "factor of congestion");
  check(link.beta, "power of congestion");
  if (link.capacity == 0) link.capacity.reset();
  network.links.push_back(link);
}

NetworkFile read_network(const Context& context, const std::string& path,
                         const NetworkReadOptions& options) {
  require_option(options.toll_weight >= 0 && options.distance_weight >= 0,
                 "--toll-weight and --distance-weight must not be negative");
  const Input input(context, path);
  NetworkFile file = read_any_network(context, input, options);
  if (file.network.links.empty()) input.reject("has no link");
  return file;
}

std::vector<Node> read_nodes(const Context& context, const std::string& path,
                             const CsvOptions& spelling) {
  const Input input(context, path);
  if (auto nodes = read_tntp_nodes(context, input)) return std::move(*nodes);
  const NamedCsv csv(context, input, spelling, "node,x,y");
  const std::size_t id = csv.require(
      csv.find({"node", "nodeid", "id", "locationid", "stationid", "zoneid", "zone", "name"}),
      "node");
  const auto x = coordinate(csv, {"longitude", "lon", "lng"}, "x");
  const auto y = coordinate(csv, {"latitude", "lat"}, "y");
  std::vector<Node> nodes;
  csv.for_each_line(context, [&](const NamedCsv::Line& line) {
    nodes.push_back({std::string(line.id(id))});
    const auto across = number_in(line, x);
    const auto up = number_in(line, y);
    if (across && up) nodes.back().position = Position{*across, *up};
  });
  return nodes;
}

std::int64_t place_nodes(Network& network, std::span<const Node> nodes) {
  LabelIndex ids;
  for (const Node& node : network.nodes) ids.add(node.id);
  for (const Node& node : nodes) {
    const auto found = ids.find(node.id);
    if (found && node.position) network.nodes[*found].position = node.position;
  }
  return std::ranges::count_if(network.nodes,
                               [](const Node& node) { return node.position.has_value(); });
}

}  // namespace gapless
