#include "features_io/conversions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/require.hpp"

namespace gapless {
namespace {

template <class EntryAt>
CompressedRows compress_list(const Context& context, LooseEntries entries, std::int64_t count,
                             bool is_mirrored, const EntryAt& entry_at) {
  constexpr std::int64_t grain = 1 << 16;
  for (std::int64_t first = 0; first < count; first += grain) {
    entries.room.push_back(std::min(grain, count - first) << is_mirrored);
  }
  entries.make = [&](std::int64_t piece, LooseEntry* next) {
    for (std::int64_t at = piece * grain; at < std::min(count, (piece + 1) * grain); ++at) {
      const LooseEntry entry = *next++ = entry_at(at);
      if (is_mirrored && entry.row != entry.column)
        *next++ = {entry.column, entry.row, entry.value};
    }
    return next;
  };
  return compress_rows(context, entries);
}

bool has_nonzero(const SparseMatrix& matrix, std::int32_t row, std::int32_t column) {
  const auto indices = matrix.column_indices.begin();
  const auto end = indices + matrix.row_starts[row + 1];
  const auto found = std::lower_bound(indices + matrix.row_starts[row], end, column);
  return found != end && *found == column && matrix.values[found - indices] != 0;
}

}  // namespace

CompressedRows matrix_of_pairs(const Context& context, std::int64_t rows, std::int64_t columns,
                               const std::vector<VertexPair>& pairs, bool is_mirrored) {
  return compress_list(
      context, {rows, columns}, std::ssize(pairs), is_mirrored,
      [&](std::int64_t at) { return LooseEntry{pairs[at].source, pairs[at].target, 1}; });
}

CompressedRows adjacency_of(const Context& context, const EdgeList& graph) {
  return matrix_of_pairs(context, graph.vertices, graph.vertices, graph.edges, !graph.is_directed);
}

CompressedRows matrix_of(const Context& context, const SparseTensor& tensor) {
  require_input(tensor.sizes.size() == 2,
                fmt::format("has {} modes, where a matrix or a graph has 2; leave out --as",
                            tensor.sizes.size()));
  require_input(std::ranges::max(tensor.sizes) <= std::numeric_limits<std::int32_t>::max(),
                "has more rows or columns than a matrix can; leave out --as");
  const auto entry_at = [&](std::int64_t at) {
    return LooseEntry{static_cast<std::int32_t>(tensor.indices[0][at]),
                      static_cast<std::int32_t>(tensor.indices[1][at]),
                      tensor.values.empty() ? 1 : tensor.values[at]};
  };
  return compress_list(context, {tensor.sizes[0], tensor.sizes[1]}, std::ssize(tensor.indices[0]),
                       false, entry_at);
}

EdgeList graph_of(const SparseMatrix& matrix, bool is_directed, std::int64_t& one_way) {
  require_input(matrix.rows == matrix.columns,
                fmt::format("is {} x {}, and only a square matrix is a graph; leave out --as",
                            matrix.rows, matrix.columns));
  EdgeList graph{.vertices = matrix.rows, .is_directed = is_directed};
  for (std::int32_t from = 0; from < matrix.rows; ++from) {
    for (std::int64_t at = matrix.row_starts[from]; at < matrix.row_starts[from + 1]; ++at) {
      if (matrix.values[at] == 0) continue;
      const std::int32_t to = matrix.column_indices[at];
      const bool is_alone = !is_directed && !has_nonzero(matrix, to, from);
      one_way += is_alone;
      if (is_directed || is_alone || from <= to) graph.edges.push_back({from, to});
    }
  }
  return graph;
}

SparseTensor tensor_of(SparseMatrix matrix) {
  SparseTensor tensor{{matrix.rows, matrix.columns}, {{}, {}}, std::move(matrix.values)};
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    tensor.indices[0].resize(matrix.row_starts[row + 1], row);
  }
  tensor.indices[1].assign(matrix.column_indices.begin(), matrix.column_indices.end());
  return tensor;
}

}  // namespace gapless
