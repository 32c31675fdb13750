#include "features_io/edge_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "features_io/conversions.hpp"
#include "features_io/edge_doubts.hpp"
#include "features_io/id_pairs.hpp"
#include "gapless/words.hpp"
#include "io/allowance.hpp"
#include "io/column_names.hpp"
#include "table/label_index.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

/// Numbers ids as they come. Most are small numbers, which need no hashing.
class IdNumbers {
 public:
  explicit IdNumbers(const Input& input) : most_direct_(std::ssize(input.bytes()) / 4) {}

  std::int32_t add(std::string_view id) {
    const bool is_plain = is_digit(id[0]) && (id[0] != '0' || id.size() == 1);
    const std::int64_t value = is_plain ? parse_integer(id).value_or(-1) : -1;
    if (value < 0 || value >= most_direct_) return index_.add(id);
    if (value >= std::ssize(direct_)) direct_.resize(value + 1, -1);
    if (direct_[value] < 0) direct_[value] = index_.add(id);
    return direct_[value];
  }

  [[nodiscard]] std::int32_t size() const { return index_.size(); }

  /// Returns the ids in their final order, by size if all are whole numbers, and renumbers `ends`.
  std::vector<std::string> settle(std::vector<VertexPair>& pairs,
                                  std::initializer_list<std::int32_t VertexPair::*> ends) const {
    std::vector<std::pair<std::int64_t, std::int32_t>> order;
    for (const std::string& id : index_.labels()) {
      const auto value = parse_integer(id);
      if (!value) return index_.labels();
      order.emplace_back(*value, order.size());
    }
    std::ranges::sort(order);
    std::vector<std::string> ids;
    std::vector<std::int32_t> places(order.size());
    for (const auto& [value, number] : order) {
      places[number] = static_cast<std::int32_t>(ids.size());
      ids.push_back(index_.labels()[number]);
    }
    for (VertexPair& pair : pairs) {
      for (const auto end : ends) pair.*end = places[pair.*end];
    }
    return ids;
  }

 private:
  LabelIndex index_;
  std::int64_t most_direct_;
  std::vector<std::int32_t> direct_;
};

}  // namespace

StructureFile read_edge_list(const Context& context, const Input& input,
                             const StructureOptions& options) {
  const IdPairFile file(context, input);
  const std::vector<std::string>& header = file.names();
  const bool is_matrix =
      !header.empty() && name_matrix_axes(header[0], header[1]) && options.as != Structure::graph;
  IdNumbers sources(input);
  IdNumbers columns(input);
  IdNumbers& targets = is_matrix ? columns : sources;
  std::vector<VertexPair> pairs;
  const std::int64_t budget = host_budget(context);
  file.for_each_pair(context, [&](std::string_view from, std::string_view to, const char*) {
    if (pairs.size() == pairs.capacity()) {
      const std::int64_t ids = std::int64_t{sources.size()} + columns.size();
      require_memory(
          input.name() + ": holding its first " + words::counted(std::ssize(pairs), "edge"),
          3 * std::int64_t{sizeof(VertexPair)} * std::ssize(pairs) + Allowance::label_bytes * ids,
          budget);
    }
    pairs.push_back({sources.add(from), targets.add(to)});
  });
  if (pairs.empty()) input.reject("has a header and no edge");

  StructureFile read{.format = is_matrix ? "list of cells" : "edge list"};
  read.format += header.empty()
                     ? " without a header"
                     : fmt::format(" from {} to {}", excerpt(header[0]), excerpt(header[1]));
  if (is_matrix) {
    sources.settle(pairs, {&VertexPair::source});
    columns.settle(pairs, {&VertexPair::target});
    CompressedRows cells = matrix_of_pairs(context, sources.size(), columns.size(), pairs, false);
    read.content = std::move(cells.matrix);
    read.summed_entries = cells.repeats;
  } else {
    read.vertex_names = sources.settle(pairs, {&VertexPair::source, &VertexPair::target});
    EdgeList graph{sources.size(), std::move(pairs), options.is_directed};
    read.warnings = EdgeDoubts(file, graph, read.vertex_names).warnings();
    read.content = std::move(graph);
  }
  return read;
}

StructureFile structure_of(const Graph& graph, std::string format, bool is_directed) {
  const bool has_arrows = std::ranges::any_of(graph.edges, &GraphEdge::is_directed);
  EdgeList list{.vertices = std::ssize(graph.nodes), .is_directed = is_directed || has_arrows};
  for (const GraphEdge& edge : graph.edges) {
    list.edges.push_back({edge.source, edge.target});
    if (has_arrows && !edge.is_directed && edge.source != edge.target) {
      list.edges.push_back({edge.target, edge.source});
    }
  }
  const bool has_labels =
      std::ranges::any_of(graph.nodes, [](const GraphNode& node) { return node.find({"label"}); });
  return {std::move(format), std::move(list), names_by(graph, has_labels ? "label" : "name")};
}

std::vector<VertexPair> read_vertex_pairs(const Context& context, const std::string& path,
                                          std::int64_t vertices,
                                          const std::vector<std::string>& names) {
  LabelIndex index;
  std::vector<std::int32_t> numbers;  // A label such as "A#1" may equal a name that was made up.
  for (std::size_t vertex = 0; vertex < names.size(); ++vertex) {
    if (index.add(names[vertex]) == std::ssize(numbers))
      numbers.push_back(static_cast<std::int32_t>(vertex));
  }
  const IdPairFile file(context, Input(context, path));
  std::vector<VertexPair> pairs;
  file.for_each_pair(context, [&](std::string_view from, std::string_view to, const char* place) {
    const auto vertex_of = [&](std::string_view id) {
      if (const auto known = index.find(id)) return numbers[*known];
      const std::int64_t number = names.empty() ? parse_integer(id).value_or(0) : 0;
      if (number >= 1 && number <= vertices) return static_cast<std::int32_t>(number - 1);
      file.input().reject(
          place, fmt::format("the graph has no vertex {}; its vertices are {}", excerpt(id),
                             names.empty() ? fmt::format("1 to {}", vertices) : excerpts(names)));
    };
    pairs.push_back({vertex_of(from), vertex_of(to)});
  });
  return pairs;
}

}  // namespace gapless
