#include "table/reshape.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/cells.hpp"

#include "core/huge_pages.hpp"

namespace gapless {
namespace {

template <class T>
Matrix transpose(const DenseMatrix<T>& matrix) {
  constexpr std::int64_t band = 32;
  DenseMatrix<T> result = all_holes<T>(matrix.columns, matrix.rows);
  for (std::int64_t top = 0; top < matrix.rows; top += band) {
    const std::int64_t bottom = std::min(matrix.rows, top + band);
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      for (std::int64_t row = top; row < bottom; ++row) result(column, row) = matrix(row, column);
    }
  }
  return result;
}

Matrix transpose(const SparseMatrix& matrix) {
  SparseMatrix result{matrix.columns, matrix.rows, std::vector<std::int64_t>(matrix.columns + 1),
                      matrix.column_indices, matrix.values};
  for (const std::int32_t column : matrix.column_indices) ++result.row_starts[column + 1];
  std::partial_sum(result.row_starts.begin(), result.row_starts.end(), result.row_starts.begin());
  std::vector<std::int64_t> next = result.row_starts;
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for_known_in_row(matrix, row, [&](std::int64_t column, double value) {
      result.column_indices[next[column]] = row;
      result.values[next[column]++] = value;
    });
  }
  return result;
}

template <class T>
Matrix overlay_dense(const Matrix& known, const Matrix& filled) {
  DenseMatrix<T> result = all_holes<T>(row_count(known), column_count(known));
  for (const Matrix* layer : {&filled, &known}) {
    for_each_known(*layer, [&](std::int64_t row, std::int64_t column, double value) {
      result(row, column) = static_cast<T>(value);
    });
  }
  return result;
}

Matrix overlay_sparse(const SparseMatrix& known, const SparseMatrix& filled) {
  SparseMatrix result{known.rows, known.columns, {0}};
  const auto add = [&](std::int64_t column, double value) {
    if (std::isnan(value)) return;
    result.column_indices.push_back(static_cast<std::int32_t>(column));
    result.values.push_back(value);
  };
  for (std::int64_t row = 0; row < known.rows; ++row) {
    std::int64_t next = filled.row_starts[row];
    const auto add_fills_before = [&](std::int64_t column) {
      for (; next < filled.row_starts[row + 1] && filled.column_indices[next] <= column; ++next) {
        if (filled.column_indices[next] < column) {
          add(filled.column_indices[next], filled.values[next]);
        }
      }
    };
    for_known_in_row(known, row, [&](std::int64_t column, double value) {
      add_fills_before(column);
      add(column, value);
    });
    add_fills_before(known.columns);
    result.row_starts.push_back(std::ssize(result.values));
  }
  return result;
}

template <class T>
Matrix cut(const DenseMatrix<T>& matrix, RowRange rows, ColumnRange columns) {
  DenseMatrix<T> block{rows.size(), columns.size()};
  block.values.reserve(block.rows * block.columns);
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const auto first = matrix.values.begin() + row * matrix.columns;
    block.values.insert(block.values.end(), first + columns.begin, first + columns.end);
  }
  return block;
}

Matrix cut(const SparseMatrix& matrix, RowRange rows, ColumnRange columns) {
  SparseMatrix block{rows.size(), columns.size(), {0}};
  const auto indices = matrix.column_indices.begin();
  const bool has_whole_rows = columns.size() == matrix.columns;
  if (has_whole_rows) {
    block.values.reserve(matrix.row_starts[rows.end] - matrix.row_starts[rows.begin]);
    block.column_indices.reserve(block.values.capacity());
  }
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    auto first = indices + matrix.row_starts[row];
    auto last = indices + matrix.row_starts[row + 1];
    if (!has_whole_rows) {
      first = std::lower_bound(first, last, columns.begin);
      last = std::lower_bound(first, last, columns.end);
    }
    block.column_indices.insert(block.column_indices.end(), first, last);
    const auto values = matrix.values.begin() + (first - indices);
    block.values.insert(block.values.end(), values, values + (last - first));
    block.row_starts.push_back(std::ssize(block.values));
  }
  if (has_whole_rows) return block;
  for (std::int32_t& column : block.column_indices)
    column -= static_cast<std::int32_t>(columns.begin);
  return block;
}

}  // namespace

template <class T>
DenseMatrix<T> all_holes(std::int64_t rows, std::int64_t columns) {
  DenseMatrix<T> matrix{rows, columns};
  matrix.values.reserve(rows * columns);
  prefer_huge_pages(matrix.values.data(), rows * columns * sizeof(T));
  matrix.values.resize(rows * columns, hole<T>);
  return matrix;
}

template DenseMatrix<float> all_holes(std::int64_t, std::int64_t);
template DenseMatrix<double> all_holes(std::int64_t, std::int64_t);

Matrix transposed(const Matrix& matrix) {
  return std::visit([](const auto& cells) { return transpose(cells); }, matrix);
}

Matrix with_fills(const Matrix& known, const Matrix& filled) {
  const auto* sparse_known = std::get_if<SparseMatrix>(&known);
  const auto* sparse_filled = std::get_if<SparseMatrix>(&filled);
  if (sparse_known && sparse_filled) return overlay_sparse(*sparse_known, *sparse_filled);
  return std::holds_alternative<DenseMatrix<float>>(known) ? overlay_dense<float>(known, filled)
                                                           : overlay_dense<double>(known, filled);
}

Answer answer_at(const Matrix& filled, const std::optional<Intervals>& intervals,
                 const Cell& hole_cell) {
  const auto [row, column] = hole_cell;
  Answer answer{value_at(filled, row, column)};
  if (std::isnan(answer.value)) return answer;
  answer.status = CellStatus::filled;
  if (intervals) {
    answer.lower = value_at(intervals->lower, row, column);
    answer.upper = value_at(intervals->upper, row, column);
  }
  return answer;
}

Matrix block_of(const Matrix& matrix, RowRange rows, ColumnRange columns) {
  return std::visit([&](const auto& cells) { return cut(cells, rows, columns); }, matrix);
}

void append_rows(Matrix& matrix, const Matrix& more) {
  const auto append = [&]<class Cells>(Cells& cells) {
    const auto& added = std::get<Cells>(more);
    if constexpr (std::is_same_v<Cells, SparseMatrix>) {
      for (std::int64_t row = 1; row <= added.rows; ++row) {
        cells.row_starts.push_back(std::ssize(cells.values) + added.row_starts[row]);
      }
      cells.column_indices.insert(cells.column_indices.end(), added.column_indices.begin(),
                                  added.column_indices.end());
    }
    cells.values.insert(cells.values.end(), added.values.begin(), added.values.end());
    cells.rows += added.rows;
  };
  std::visit(append, matrix);
}

Matrix hollow(const Matrix& matrix) {
  const auto shape = []<class Cells>(const Cells& cells) -> Matrix {
    return Cells{cells.rows, cells.columns};
  };
  return std::visit(shape, matrix);
}

std::int64_t bytes_of(const Matrix& matrix) {
  const auto* sparse = std::get_if<SparseMatrix>(&matrix);
  const auto value_bytes = [](const auto& cells) { return std::span(cells.values).size_bytes(); };
  return std::visit(value_bytes, matrix) +
         (sparse ? 4 * sparse->column_indices.size() + 8 * sparse->row_starts.size() : 0);
}

}  // namespace gapless
