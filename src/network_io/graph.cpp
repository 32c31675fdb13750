#include "network_io/graph.hpp"

#include <fmt/core.h>

#include <map>

#include "table/label_index.hpp"
#include "table/text.hpp"

namespace gapless {

const std::string* GraphItem::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    for (const Attribute& attribute : attributes) {
      if (lower_case(attribute.name) == name) return &attribute.value;
    }
  }
  return nullptr;
}

std::vector<std::string> names_by(const Graph& graph, const std::string& attribute) {
  std::vector<std::string> names;
  std::map<std::string, int> uses;
  for (const GraphNode& node : graph.nodes) {
    const std::string* name = attribute == "id" ? nullptr : node.find({attribute});
    names.push_back(name && !name->empty() ? *name : node.id);
    ++uses[names.back()];
  }
  for (std::size_t node = 0; node < names.size(); ++node) {
    if (uses[names[node]] > 1) names[node] += "#" + graph.nodes[node].id;
  }
  return names;
}

void connect(const Input& input, Graph& graph) {
  if (graph.nodes.empty()) input.reject("has no node");
  LabelIndex ids;
  for (const GraphNode& node : graph.nodes) {
    if (node.id.empty()) input.reject(node.place, "this node has no id; give it one");
    const std::int32_t next = ids.size();
    if (const std::int32_t first = ids.add(node.id); first != next) {
      input.reject(node.place,
                   fmt::format("node {} is on line {} too; give each node its own id",
                               excerpt(node.id), input.line_of(graph.nodes[first].place)));
    }
  }
  for (GraphEdge& edge : graph.edges) {
    const auto end_of = [&](const std::string& id) {
      if (id.empty()) input.reject(edge.place, "this edge lacks its source or its target");
      if (const auto node = ids.find(id)) return *node;
      input.reject(edge.place, fmt::format("this edge ends at {}, which no node has as its id; add "
                                           "the node, or remove the edge",
                                           excerpt(id)));
    };
    edge.source = end_of(edge.source_id);
    edge.target = end_of(edge.target_id);
  }
}

}  // namespace gapless
