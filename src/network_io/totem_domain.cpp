// The topology of a TOTEM domain, with the metrics of its interior gateway protocol.
#include <fmt/core.h>

#include <map>

#include "io/elements.hpp"
#include "network_io/graph.hpp"
#include "table/text.hpp"

namespace gapless {

Graph read_totem_domain(const Context& context, const Input& input) {
  Graph graph;
  std::map<std::string, std::size_t, std::less<>> edge_of_id;
  std::size_t edge = 0;
  const auto open = [&](const Element& element) {
    const auto get = [&](std::string_view name) { return std::string(element.attribute(name)); };
    if (element.path == "/domain/topology/nodes/node") {
      graph.nodes.push_back({{element.place}, get("id")});
    } else if (element.path == "/domain/topology/nodes/node/location") {
      // Files that hide their places put every node at 0, 0.
      if (get("latitude") == "0" && get("longitude") == "0") return;
      graph.nodes.back().attributes = {{"lat", get("latitude")}, {"lon", get("longitude")}};
    } else if (element.path == "/domain/topology/links/link") {
      edge = edge_of_id[get("id")] = graph.edges.size();
      graph.edges.push_back({{element.place}, {}, {}, true});
    } else if (element.path == "/domain/topology/links/link/from") {
      graph.edges[edge].source_id = get("node");
    } else if (element.path == "/domain/topology/links/link/to") {
      graph.edges[edge].target_id = get("node");
    } else if (element.path == "/domain/topology/links/link/capacity") {
      graph.edges[edge].attributes.push_back({"capacity", get("value")});
    } else if (element.path == "/domain/igp/links/link") {
      const auto found = edge_of_id.find(get("id"));
      if (found == edge_of_id.end()) {
        input.reject(element.place,
                     fmt::format("the topology has no link {}; correct it", excerpt(get("id"))));
      }
      edge = found->second;
    }
  };
  const auto close = [&](const Element& element) {
    const bool is_bandwidth = element.path == "/domain/topology/links/link/bw";
    if (is_bandwidth || is_one_of(element.path, {"/domain/topology/links/link/delay",
                                                 "/domain/igp/links/link/static/metric"})) {
      graph.edges[edge].attributes.push_back(
          {std::string(is_bandwidth ? "capacity" : element.name), std::string(element.text)});
    }
  };
  walk_xml(context, input, {open, close});
  connect(input, graph);
  return graph;
}

}  // namespace gapless
