// Choosing between the dense and the sparse layout, and going from one to the other.
#pragma once

#include <cstdint>

#include "core/cells.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

/// The sparse layout stores each known cell twice, with an index. From a quarter known on, the
/// dense one is the smaller as well as the faster.
inline bool suits_dense_layout(std::int64_t rows, std::int64_t columns, std::int64_t known) {
  return known > 0 && 4.0 * known >= static_cast<double>(rows) * columns;
}

template <class T>
SparseMatrix to_sparse(const DenseMatrix<T>& dense) {
  SparseMatrix sparse{dense.rows, dense.columns, {0}, {}, {}};
  for (std::int64_t row = 0; row < dense.rows; ++row) {
    for_known_in_row(dense, row, [&](std::int64_t column, double value) {
      sparse.column_indices.push_back(static_cast<std::int32_t>(column));
      sparse.values.push_back(value);
    });
    sparse.row_starts.push_back(std::ssize(sparse.values));
  }
  return sparse;
}

template <class T>
DenseMatrix<T> to_dense(const SparseMatrix& sparse) {
  DenseMatrix<T> dense{sparse.rows, sparse.columns,
                       std::vector<T>(sparse.rows * sparse.columns, hole<T>)};
  for (std::int64_t row = 0; row < sparse.rows; ++row) {
    for_known_in_row(sparse, row,
                     [&](std::int64_t column, double value) { dense(row, column) = value; });
  }
  return dense;
}

}  // namespace gapless
