// GraphML, through Expat. Nested graphs are flattened, and ports are passed over.
#include <expat.h>
#include <fmt/core.h>

#include <exception>
#include <map>
#include <memory>
#include <utility>

#include "core/progress.hpp"
#include "io/csv_syntax.hpp"
#include "network_io/graph.hpp"

namespace gapless {
namespace {

std::string attribute(const char* const* pairs, std::string_view name) {
  for (; *pairs != nullptr; pairs += 2) {
    if (name == pairs[0]) return pairs[1];
  }
  return {};
}

class GraphmlReader {
 public:
  explicit GraphmlReader(const Input& input) : input_(input) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* tag, const char** pairs) {
          guarded(self, [&](GraphmlReader& reader) { reader.open(tag, pairs); });
        },
        [](void* self, const char* /*tag*/) {
          guarded(self, [](GraphmlReader& reader) { reader.close(); });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](GraphmlReader& reader) { reader.text_.append(text, size); });
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto... /*declaration*/) {
      guarded(self, [](const GraphmlReader& reader) {
        reader.reject("declares an entity, which is not read; write its text in its place");
      });
    });
  }

  Graph read(const Context& context) {
    constexpr std::size_t piece_bytes = 1 << 20;
    for (std::string_view rest = input_.bytes(); !rest.empty(); check_stop(context)) {
      const std::string_view piece = rest.substr(0, piece_bytes);
      rest.remove_prefix(piece.size());
      const XML_Status status =
          XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), rest.empty());
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) {
        reject(fmt::format("is not well-formed XML: {}",
                           XML_ErrorString(XML_GetErrorCode(parser_.get()))));
      }
    }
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

  /// One that has begun and not yet ended.
  struct Element {
    std::string tag;
    std::string key;           ///< The id that a key has, or that data refers to.
    std::size_t item = 0;      ///< The number of a node or an edge.
    bool is_directed = false;  ///< The default of the graph around it.
  };

  /// No exception may pass through Expat, which is C.
  template <class Work>
  static void guarded(void* self, const Work& work) {
    auto& reader = *static_cast<GraphmlReader*>(self);
    try {
      if (!reader.failure_) work(reader);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  static void add_default(const Key& key, std::string_view domain, GraphItem& item) {
    if (key.usual.empty() || !is_one_of(key.domain, {domain, "all", ""})) return;
    if (!item.find({lower_case(key.name)})) item.attributes.push_back({key.name, key.usual});
  }

  [[nodiscard]] const char* place() const {
    return input_.bytes().data() + std::max<XML_Index>(0, XML_GetCurrentByteIndex(parser_.get()));
  }

  [[noreturn]] void reject(std::string_view cause) const { input_.reject(place(), cause); }

  void open(std::string_view tag, const char* const* pairs) {
    const auto get = [&](std::string_view name) { return attribute(pairs, name); };
    if (open_.empty() && tag != "graphml") {
      reject(fmt::format("is XML that starts with {}, not GraphML; convert it", excerpt(tag)));
    }
    Element element{.tag = std::string(tag),
                    .is_directed = !open_.empty() && open_.back().is_directed};
    if (tag == "graph") {
      if (open_.size() == 1 && std::exchange(has_graph_, true)) {
        reject("starts a second graph; give each its own file");
      }
      element.is_directed = get("edgedefault") == "directed";
    } else if (tag == "node") {
      element.item = graph_.nodes.size();
      graph_.nodes.push_back({{place()}, get("id")});
    } else if (tag == "edge") {
      const std::string own = get("directed");
      const bool is_directed = own.empty() ? element.is_directed : is_one_of(own, {"true", "1"});
      element.item = graph_.edges.size();
      graph_.edges.push_back({{place()}, get("source"), get("target"), is_directed});
    } else if (tag == "key") {
      element.key = get("id");
      const std::string name = get("attr.name");
      keys_[element.key] = {name.empty() ? element.key : name, get("for")};
    } else if (tag == "data") {
      element.key = get("key");
    } else if (tag == "hyperedge") {
      reject("has a hyperedge, which is not read; replace it with edges");
    }
    open_.push_back(std::move(element));
    text_.clear();
  }

  void close() {
    const Element element = std::move(open_.back());
    open_.pop_back();
    const std::string value(trim(text_));
    text_.clear();
    if (open_.empty() || value.empty()) return;
    const Element& parent = open_.back();
    if (element.tag == "default" && parent.tag == "key") keys_[parent.key].usual = value;
    if (element.tag != "data") return;
    const auto key = keys_.find(element.key);
    const GraphItem::Attribute data{key == keys_.end() ? element.key : key->second.name, value};
    if (parent.tag == "node") graph_.nodes[parent.item].attributes.push_back(data);
    if (parent.tag == "edge") graph_.edges[parent.item].attributes.push_back(data);
  }

  const Input& input_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::exception_ptr failure_;
  std::map<std::string, Key> keys_;
  std::vector<Element> open_;
  std::string text_;
  bool has_graph_ = false;
  Graph graph_;
};

}  // namespace

bool looks_like_graphml(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = trim(text);
  return text.starts_with("<?xml") || text.starts_with("<graphml") || text.starts_with("<!");
}

Graph read_graphml(const Context& context, const Input& input) {
  return GraphmlReader(input).read(context);
}

}  // namespace gapless
