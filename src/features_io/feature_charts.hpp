// The pictures on a page of features. Each function gives whole sections.
#pragma once

#include "gapless/feature_files.hpp"
#include "report/html.hpp"

namespace gapless {

/// Its density, and how its nonzeros spread over rows and diagonals.
report::Html feature_charts(const Context& context, const SparseMatrix& matrix);
/// The density of its adjacency matrix, its degrees, and how much lies within some hops.
report::Html feature_charts(const Context& context, const EdgeList& graph,
                            const GraphFeatures& features);
/// Its density as seen along its first modes, and its entries along each.
report::Html feature_charts(const SparseTensor& tensor);

}  // namespace gapless
