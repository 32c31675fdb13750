// The Graph Modelling Language: lists of keys, each with a number, a string or another list.
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <utility>

#include "core/progress.hpp"
#include "io/csv_syntax.hpp"
#include "io/limits.hpp"
#include "network_io/graph.hpp"

namespace gapless {
namespace {

/// Yields words, brackets and strings with their quotes; at the end, empty views.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {
    if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  }

  std::string_view next() {
    for (;;) {
      while (!rest_.empty() && is_space(rest_.front())) rest_.remove_prefix(1);
      if (!rest_.starts_with('#')) break;
      take(rest_.find_first_of("\r\n"));
    }
    if (rest_.starts_with('[') || rest_.starts_with(']')) return take(1);
    if (!rest_.starts_with('"')) return take(rest_.find_first_of(" \t\r\n[]"));
    const std::size_t closing = rest_.find('"', 1);
    return take(closing == std::string_view::npos ? 1 : closing + 1);
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(token.size());
    return token;
  }

  std::string_view rest_;
};

std::string utf8(std::uint32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const int tail = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  std::string bytes(1, static_cast<char>((0xff80 >> tail) | (code >> (6 * tail))));
  for (int at = tail - 1; at >= 0; --at) bytes += static_cast<char>(0x80 | (code >> (6 * at) & 63));
  return bytes;
}

/// What "amp" or "#233" stands for; empty if it is unknown.
std::string entity(std::string_view name) {
  static constexpr auto named = std::to_array<std::pair<std::string_view, const char*>>(
      {{"amp", "&"}, {"quot", "\""}, {"lt", "<"}, {"gt", ">"}, {"apos", "'"}});
  for (const auto& [spelling, letter] : named) {
    if (name == spelling) return letter;
  }
  if (!name.starts_with('#')) return {};
  const bool is_hex = name.starts_with("#x");
  std::uint32_t code = 0;
  const auto read = std::from_chars(name.begin() + 1 + is_hex, name.end(), code, is_hex ? 16 : 10);
  return read.ptr == name.end() && code > 0 && code <= 0x10ffff ? utf8(code) : "";
}

std::string text_of(std::string_view value) {
  if (!value.starts_with('"')) return std::string(value);
  constexpr std::size_t longest_entity = 10;
  std::string text;
  for (std::size_t at = 1; at + 1 < value.size(); ++at) {
    const std::string_view ahead = value.substr(at + 1, longest_entity);
    const std::size_t end = value[at] == '&' ? ahead.find(';') : std::string_view::npos;
    const std::string letter = end == std::string_view::npos ? "" : entity(ahead.substr(0, end));
    if (letter.empty()) {
      text += value[at];
    } else {
      text += letter;
      at += end + 1;
    }
  }
  return text;
}

class GmlReader {
 public:
  GmlReader(const Context& context, const Input& input)
      : context_(context), input_(input), tokens_(input.bytes()) {}

  Graph read() {
    bool has_graph = false;
    for (std::string_view key = tokens_.next(); !key.empty(); key = tokens_.next()) {
      if (value_of(key) != "[") continue;
      if (key != "graph") {
        item_of(key);
      } else if (std::exchange(has_graph, true)) {
        input_.reject(key.data(), "starts a second graph; give each its own file");
      } else {
        read_graph(key);
      }
    }
    connect(input_, graph_);
    return std::move(graph_);
  }

 private:
  /// The next key of the list that `opening` began; empty at its end.
  std::string_view key_in(std::string_view opening) {
    const std::string_view key = tokens_.next();
    if (key.empty()) {
      input_.reject(opening.data(), "this list has no closing bracket; is the file cut short?");
    }
    return key == "]" ? std::string_view() : key;
  }

  std::string_view value_of(std::string_view key) {
    const std::string_view value = tokens_.next();
    const bool is_key = key != "[" && key != "]" && !key.starts_with('"');
    if (!is_key || value.empty() || value == "]" || value == "\"") {
      input_.reject(key.data(), fmt::format("{} is not a key with a value; check the quotes and "
                                            "brackets around it",
                                            excerpt(key)));
    }
    return value;
  }

  void read_list(std::string_view opening, const std::string& prefix, GraphItem& item) {
    constexpr std::size_t longest_prefix = 256;
    if (prefix.size() > longest_prefix || std::ranges::count(prefix, '.') >= deepest_nesting) {
      input_.reject(
          opening.data(),
          fmt::format("lists nest too deep here; the limit is {} levels, with {} bytes of keys",
                      deepest_nesting, longest_prefix));
    }
    for (std::string_view key = key_in(opening); !key.empty(); key = key_in(opening)) {
      const std::string_view value = value_of(key);
      const std::string name = prefix + std::string(key);
      if (value == "[") {
        read_list(key, name + ".", item);
      } else {
        item.attributes.push_back({name, text_of(value)});
      }
    }
  }

  GraphItem item_of(std::string_view key) {
    GraphItem item{key.data()};
    read_list(key, "", item);
    return item;
  }

  void read_graph(std::string_view opening) {
    bool is_directed = false;
    for (std::string_view key = key_in(opening); !key.empty(); key = key_in(opening)) {
      const std::string_view value = value_of(key);
      if (key == "directed") is_directed = text_of(value) != "0";
      if (value != "[") continue;
      const GraphItem item = item_of(key);
      const auto text = [&](std::string_view name) {
        const std::string* found = item.find({name});
        return found ? *found : "";
      };
      if (key == "node") graph_.nodes.push_back({item, text("id")});
      if (key == "edge") graph_.edges.push_back({item, text("source"), text("target")});
      if ((graph_.nodes.size() + graph_.edges.size()) % 4096 == 0) check_stop(context_);
    }
    for (GraphEdge& edge : graph_.edges) edge.is_directed = is_directed;
  }

  const Context& context_;
  const Input& input_;
  Tokens tokens_;
  Graph graph_;
};

}  // namespace

bool looks_like_gml(std::string_view text) {
  constexpr int most_keys_before = 20;
  Tokens tokens(text);
  for (int keys = 0; keys < most_keys_before; ++keys) {
    const bool is_graph = tokens.next() == "graph";
    if (tokens.next() == "[") return is_graph;
  }
  return false;
}

Graph read_gml(const Context& context, const Input& input) {
  return GmlReader(context, input).read();
}

}  // namespace gapless
