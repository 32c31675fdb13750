// Graphs as GML and GraphML files give them: nodes, edges and attributes, with no meaning yet.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "io/input.hpp"

namespace gapless {

struct GraphItem {
  struct Attribute {
    std::string name;  ///< Such as "label"; within a list, such as "graphics.x".
    std::string value;
  };

  /// The value under the earliest of `names`, which are in lower case; null if there is none.
  [[nodiscard]] const std::string* find(std::initializer_list<std::string_view> names) const;

  const char* place = nullptr;  ///< In the input.
  std::vector<Attribute> attributes;
};

struct GraphNode : GraphItem {
  std::string id;
};

struct GraphEdge : GraphItem {
  std::string source_id;
  std::string target_id;
  bool is_directed = false;
  // Places in the list of nodes.
  std::int32_t source = 0;
  std::int32_t target = 0;
};

/// In the file's order. Parallel edges and loops are kept.
struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
};

bool looks_like_gml(std::string_view text);
bool looks_like_graphml(std::string_view text);

Graph read_gml(const Context& context, const Input& input);
/// Reads nothing but `input`: a document that declares entities is refused.
Graph read_graphml(const Context& context, const Input& input);
Graph read_totem_domain(const Context& context, const Input& input);

/// A node that lacks the attribute keeps its id, and nodes that share a name get "#" and their id.
std::vector<std::string> names_by(const Graph& graph, const std::string& attribute);

/// Finds the ends of the edges. Rejects an id that is repeated, or that no node has.
void connect(const Input& input, Graph& graph);

}  // namespace gapless
