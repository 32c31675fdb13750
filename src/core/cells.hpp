// Reading a matrix without caring for its layout.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "gapless/matrix.hpp"

namespace gapless {

template <class T = double>
constexpr T hole = std::numeric_limits<T>::quiet_NaN();

std::int64_t row_count(const Matrix& matrix);
std::int64_t column_count(const Matrix& matrix);
std::int64_t known_count(const Matrix& matrix);
template <class T>
std::int64_t known_count(const std::vector<T>& values, int threads);

/// NaN for a hole.
double value_at(const Matrix& matrix, std::int64_t row, std::int64_t column);

/// Calls `visit(column, value)` for the known cells of one row, from left to right.
template <class T, class Visit>
void for_known_in_row(const DenseMatrix<T>& matrix, std::int64_t row, Visit&& visit) {
  for (std::int64_t column = 0; column < matrix.columns; ++column) {
    const double value = matrix(row, column);
    if (!std::isnan(value)) visit(column, value);
  }
}

template <class Visit>
void for_known_in_row(const SparseMatrix& matrix, std::int64_t row, Visit&& visit) {
  for (std::int64_t entry = matrix.row_starts[row]; entry < matrix.row_starts[row + 1]; ++entry) {
    visit(std::int64_t{matrix.column_indices[entry]}, matrix.values[entry]);
  }
}

/// Calls `visit(row, column, value)` for every known cell, row after row.
template <class Visit>
void for_each_known(const Matrix& matrix, Visit&& visit) {
  std::visit(
      [&](const auto& cells) {
        for (std::int64_t row = 0; row < cells.rows; ++row) {
          for_known_in_row(cells, row,
                           [&](std::int64_t column, double value) { visit(row, column, value); });
        }
      },
      matrix);
}

}  // namespace gapless
