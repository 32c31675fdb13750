// One kind of input seen as another. Errors are of bad input, and name no file.
#pragma once

#include "features_io/compress_rows.hpp"
#include "gapless/graph_features.hpp"
#include "gapless/tensor_features.hpp"

namespace gapless {

/// Each entry counts the pairs of its cell. With `is_mirrored`, a pair stands for both its cells.
CompressedRows matrix_of_pairs(const Context& context, std::int64_t rows, std::int64_t columns,
                               const std::vector<VertexPair>& pairs, bool is_mirrored);
CompressedRows adjacency_of(const Context& context, const EdgeList& graph);
/// It must have two modes.
CompressedRows matrix_of(const Context& context, const SparseTensor& tensor);

/// It must be square. Without direction, an entry and its mirror image are one edge, and
/// `one_way` counts the entries that have none.
EdgeList graph_of(const SparseMatrix& matrix, bool is_directed, std::int64_t& one_way);

SparseTensor tensor_of(SparseMatrix matrix);

}  // namespace gapless
