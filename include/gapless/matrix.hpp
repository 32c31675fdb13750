#pragma once

#include <cstdint>
#include <variant>
#include <vector>

namespace gapless {

/// Every cell, row after row. NaN marks a hole.
template <class T>
struct DenseMatrix {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<T> values;

  T& operator()(std::int64_t row, std::int64_t column) { return values[row * columns + column]; }
  const T& operator()(std::int64_t row, std::int64_t column) const {
    return values[row * columns + column];
  }
};

/// The known cells alone, as compressed rows. An absent cell is a hole; a stored zero is data.
struct SparseMatrix {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::int64_t> row_starts;      ///< `rows + 1` offsets into the two arrays below.
  std::vector<std::int32_t> column_indices;  ///< Strictly increasing within a row.
  std::vector<double> values;
};

using Matrix = std::variant<DenseMatrix<double>, DenseMatrix<float>, SparseMatrix>;

}  // namespace gapless
