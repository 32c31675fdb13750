#include "core/cells.hpp"

#include <algorithm>

namespace gapless {
namespace {

template <class T>
double lookup(const DenseMatrix<T>& matrix, std::int64_t row, std::int64_t column) {
  return matrix(row, column);
}

double lookup(const SparseMatrix& matrix, std::int64_t row, std::int64_t column) {
  const auto first = matrix.column_indices.begin();
  const auto end = first + matrix.row_starts[row + 1];
  const auto found = std::lower_bound(first + matrix.row_starts[row], end, column);
  return found != end && *found == column ? matrix.values[found - first] : hole<>;
}

}  // namespace

std::int64_t row_count(const Matrix& matrix) {
  return std::visit([](const auto& cells) { return cells.rows; }, matrix);
}

std::int64_t column_count(const Matrix& matrix) {
  return std::visit([](const auto& cells) { return cells.columns; }, matrix);
}

std::int64_t known_count(const Matrix& matrix) {
  return std::visit(
      [](const auto& cells) -> std::int64_t {
        return std::count_if(cells.values.begin(), cells.values.end(),
                             [](auto value) { return !std::isnan(value); });
      },
      matrix);
}

double value_at(const Matrix& matrix, std::int64_t row, std::int64_t column) {
  return std::visit([&](const auto& cells) { return lookup(cells, row, column); }, matrix);
}

}  // namespace gapless
