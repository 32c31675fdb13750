// GraphML. Nested graphs are flattened, and ports are passed over.
#include <fmt/core.h>

#include <map>
#include <utility>

#include "io/elements.hpp"
#include "network_io/graph.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

class GraphmlReader {
 public:
  explicit GraphmlReader(const Input& input) : input_(input) {}

  Graph read(const Context& context) {
    walk_xml(context, input_,
             {[&](const Element& start) { open(start); }, [&](const Element& end) { close(end); }});
    for (const auto& [id, key] : keys_) {
      for (GraphNode& node : graph_.nodes) add_default(key, "node", node);
      for (GraphEdge& edge : graph_.edges) add_default(key, "edge", edge);
    }
    connect(input_, graph_);
    return std::move(graph_);
  }

 private:
  struct Key {
    std::string name;
    std::string domain;
    std::string usual;
  };

  /// An element that has begun and not yet ended.
  struct Begun {
    std::string tag;
    std::string key;           ///< The id that a key has, or that data refers to.
    std::size_t item = 0;      ///< The number of a node or an edge.
    bool is_directed = false;  ///< The default of the graph around it.
  };

  /// What a key gives to each node or edge is a copy, so a small file could make vast ones.
  void count_copy(std::size_t bytes) {
    constexpr std::size_t always_allowed = std::size_t{64} << 20;
    constexpr std::size_t most_growth = 32;
    copied_bytes_ += bytes + sizeof(GraphItem::Attribute);
    if (copied_bytes_ <= std::max(always_allowed, most_growth * input_.bytes().size())) return;
    input_.reject(
        fmt::format("the names and defaults of its keys grow past the limit of {} MiB and {} "
                    "times the file; remove the keys that are not needed",
                    always_allowed >> 20, most_growth));
  }

  void add_default(const Key& key, std::string_view domain, GraphItem& item) {
    if (key.usual.empty() || !is_one_of(key.domain, {domain, "all", ""})) return;
    count_copy(key.name.size() + key.usual.size());
    if (!item.find({lower_case(key.name)})) item.attributes.push_back({key.name, key.usual});
  }

  void open(const Element& start) {
    const std::string_view tag = start.name;
    const auto get = [&](std::string_view name) { return std::string(start.attribute(name)); };
    const auto reject = [&](std::string_view cause) { input_.reject(start.place, cause); };
    if (open_.empty() && tag != "graphml") {
      reject(fmt::format("is XML that starts with {}, not GraphML; convert it", excerpt(tag)));
    }
    Begun element{.tag = std::string(tag),
                  .is_directed = !open_.empty() && open_.back().is_directed};
    if (tag == "graph") {
      if (open_.size() == 1 && std::exchange(has_graph_, true)) {
        reject("starts a second graph; give each its own file");
      }
      element.is_directed = get("edgedefault") == "directed";
    } else if (tag == "node") {
      element.item = graph_.nodes.size();
      graph_.nodes.push_back({{start.place}, get("id")});
    } else if (tag == "edge") {
      const std::string own = get("directed");
      const bool is_directed = own.empty() ? element.is_directed : is_one_of(own, {"true", "1"});
      element.item = graph_.edges.size();
      graph_.edges.push_back({{start.place}, get("source"), get("target"), is_directed});
    } else if (tag == "key") {
      constexpr std::size_t most_keys = 1024;
      if (keys_.size() == most_keys)
        reject(fmt::format("has more keys than the limit of {}; remove those that are not needed",
                           most_keys));
      element.key = get("id");
      const std::string name = get("attr.name");
      keys_[element.key] = {name.empty() ? element.key : name, get("for")};
    } else if (tag == "data") {
      element.key = get("key");
    } else if (tag == "hyperedge") {
      reject("has a hyperedge, which is not read; replace it with edges");
    }
    open_.push_back(std::move(element));
  }

  void close(const Element& end) {
    const Begun element = std::move(open_.back());
    open_.pop_back();
    const std::string value(end.text);
    if (open_.empty() || value.empty()) return;
    const Begun& parent = open_.back();
    if (element.tag == "default" && parent.tag == "key") keys_[parent.key].usual = value;
    if (element.tag != "data") return;
    const auto key = keys_.find(element.key);
    const GraphItem::Attribute data{key == keys_.end() ? element.key : key->second.name, value};
    count_copy(data.name.size());
    if (parent.tag == "node") graph_.nodes[parent.item].attributes.push_back(data);
    if (parent.tag == "edge") graph_.edges[parent.item].attributes.push_back(data);
  }

  const Input& input_;
  std::map<std::string, Key> keys_;
  std::vector<Begun> open_;
  std::size_t copied_bytes_ = 0;
  bool has_graph_ = false;
  Graph graph_;
};

}  // namespace

bool looks_like_graphml(std::string_view text) {
  return markup_of(text) == Markup::xml;
}

Graph read_graphml(const Context& context, const Input& input) {
  return GraphmlReader(input).read(context);
}

}  // namespace gapless
