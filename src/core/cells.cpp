#include "core/cells.hpp"

#include <algorithm>
#include <atomic>

#include "core/parallel.hpp"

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

template <class T>
std::int64_t known_count(const std::vector<T>& values, int threads) {
  std::atomic<std::int64_t> known = 0;
  parallel_ranges(threads, std::ssize(values), 1 << 18, [&](auto begin, auto end) {
    known += std::count_if(values.begin() + begin, values.begin() + end,
                           [](T value) { return !std::isnan(value); });
  });
  return known;
}

template std::int64_t known_count(const std::vector<float>&, int);
template std::int64_t known_count(const std::vector<double>&, int);

std::int64_t known_count(const Matrix& matrix) {
  return std::visit([](const auto& cells) { return known_count(cells.values, 1); }, matrix);
}

double value_at(const Matrix& matrix, std::int64_t row, std::int64_t column) {
  return std::visit([&](const auto& cells) { return lookup(cells, row, column); }, matrix);
}

}  // namespace gapless
