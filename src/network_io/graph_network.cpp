// Gives the attributes of a graph their meaning in a network.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "network_io/formats.hpp"
#include "table/numbers.hpp"

namespace gapless {
namespace {

using Ids = std::vector<std::string>;

/// In lower case: the attribute that `option` named, or else the first of `usual` that an item has.
template <class Item>
std::string attribute_of(const Input& input, const std::vector<Item>& items,
                         const std::string& named, std::string_view option,
                         std::initializer_list<std::string_view> usual) {
  const auto is_present = [&](std::string_view name) {
    return std::ranges::any_of(items, [&](const GraphItem& item) { return item.find({name}); });
  };
  if (named.empty()) {
    const auto* found = std::ranges::find_if(usual, is_present);
    return found == usual.end() ? "" : std::string(*found);
  }
  if (is_present(lower_case(named))) return lower_case(named);
  throw Error(ErrorKind::bad_option, fmt::format("{}: {} names attribute {}, which is not there",
                                                 input.name(), option, excerpt(named)));
}

Ids node_names(const Input& input, const Graph& graph, const NetworkReadOptions& options,
               std::vector<std::string>& warnings) {
  Ids ids = names_by(graph, "id");
  if (lower_case(options.node_name) == "id") return ids;
  const std::string attribute =
      attribute_of(input, graph.nodes, options.node_name, "--node-name", {"label", "name"});
  if (attribute.empty()) return ids;
  Ids labels = names_by(graph, attribute);
  if (!options.node_name.empty()) return labels;

  const std::set<std::string_view> wanted(options.wanted_ids.begin(), options.wanted_ids.end());
  const auto matches = [&](const Ids& names) {
    return std::ranges::count_if(names, [&](const auto& name) { return wanted.contains(name); });
  };
  if (matches(ids) > matches(labels)) return ids;
  if (matches(ids) > 0 && matches(ids) == matches(labels) && ids != labels) {
    warnings.push_back(fmt::format(
        "{}: the zones match the ids of its nodes and their {}s equally well. The {}s are used; "
        "--node-name id takes the ids",
        input.name(), attribute, attribute));
  }
  return labels;
}

std::optional<Position> position_of(const GraphNode& node) {
  const auto number = [&](std::initializer_list<std::string_view> names) {
    const std::string* text = node.find(names);
    return text ? parse_number(*text).value_or(hole<>) : hole<>;
  };
  const Position position{number({"longitude", "lon", "lng", "x", "graphics.x"}),
                          number({"latitude", "lat", "y", "graphics.y"})};
  return std::isfinite(position.x + position.y) ? std::optional(position) : std::nullopt;
}

std::optional<double> number_of(const Input& input, const GraphEdge& edge,
                                const std::string& attribute) {
  const std::string* text = edge.find({attribute});
  if (!text) return std::nullopt;
  const auto number = parse_number(trim(*text));
  if (number && std::isfinite(*number)) return number;
  input.reject(edge.place,
               fmt::format("the {} of this edge, {}, is not a finite number; correct it",
                           excerpt(attribute), excerpt(*text)));
}

}  // namespace

NetworkFile network_of(const Input& input, const Graph& graph, const NetworkReadOptions& options) {
  NetworkFile file;
  const Ids names = node_names(input, graph, options, file.warnings);
  for (std::size_t node = 0; node < names.size(); ++node) {
    file.network.nodes.push_back({.id = names[node], .position = position_of(graph.nodes[node])});
  }
  const std::string cost = attribute_of(input, graph.edges, options.cost, "--cost",
                                        {"cost", "weight", "metric", "travel_time", "length"});
  const std::string capacity =
      attribute_of(input, graph.edges, options.capacity, "--capacity", {"capacity"});
  file.cost = cost;
  if (cost.empty()) file.warnings.push_back(no_costs(input));
  for (const GraphEdge& edge : graph.edges) {
    const std::optional<double> own_cost = cost.empty() ? 1 : number_of(input, edge, cost);
    if (!own_cost) {
      input.reject(edge.place,
                   fmt::format("this edge has no {}, as others do; give it one", excerpt(cost)));
    }
    Link link{edge.source, edge.target, *own_cost, number_of(input, edge, capacity)};
    add_link(input, edge.place, link, file.network);
    std::swap(link.source, link.target);
    if (!edge.is_directed && link.source != link.target) file.network.links.push_back(link);
  }
  return file;
}

}  // namespace gapless
