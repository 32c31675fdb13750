#include "survey/check_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "core/cells.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw Error(ErrorKind::bad_input, std::string("a table must have ") + rule);
}

template <class T>
void check_storage(const DenseMatrix<T>& cells) {
  require(std::ssize(cells.values) == cells.rows * cells.columns, "rows x columns values");
}

void check_storage(const SparseMatrix& cells) {
  const std::vector<std::int64_t>& starts = cells.row_starts;
  require(std::ssize(starts) == cells.rows + 1 && starts.front() == 0 &&
              std::is_sorted(starts.begin(), starts.end()) &&
              starts.back() == std::ssize(cells.values) &&
              cells.column_indices.size() == cells.values.size(),
          "rows + 1 row starts that rise from 0 to the number of values and of column indices");
}

void check_entries(const SparseMatrix& cells) {
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    std::int64_t previous = -1;
    for_known_in_row(cells, row, [&](std::int64_t column, double value) {
      require(column > previous && column < cells.columns,
              "column indices that are in range and rise within each row");
      require(!std::isnan(value), "no NaN among its sparse values");
      previous = column;
    });
  }
}

void check_shape(const Matrix& matrix) {
  const std::int64_t rows = row_count(matrix);
  const std::int64_t columns = column_count(matrix);
  require(std::min(rows, columns) >= 0 &&
              std::max(rows, columns) <= std::numeric_limits<std::int32_t>::max(),
          "fewer than 2^31 rows and fewer than 2^31 columns");
}

void check_storage(const Matrix& matrix) {
  std::visit([](const auto& cells) { check_storage(cells); }, matrix);
}

}  // namespace

void check_matrix(const Matrix& matrix) {
  check_shape(matrix);
  check_storage(matrix);
  if (const auto* sparse = std::get_if<SparseMatrix>(&matrix)) check_entries(*sparse);
}

void check_table(const Table& table) {
  check_layout(table);
  if (const auto* sparse = std::get_if<SparseMatrix>(&table.values)) check_entries(*sparse);
}

void check_layout(const Table& table) {
  check_hollow_layout(table);
  check_storage(table.values);
}

void check_hollow_layout(const Table& table) {
  const std::int64_t rows = row_count(table.values);
  const std::int64_t columns = column_count(table.values);
  check_shape(table.values);
  require(table.row_labels.empty() || std::ssize(table.row_labels) == rows,
          "one label for each row, or none");
  require(table.column_labels.empty() || std::ssize(table.column_labels) == columns,
          "one label for each column, or none");
  if (!table.time) return;
  require(std::ssize(table.time->times) == rows, "one time for each row");
  double previous = -std::numeric_limits<double>::infinity();
  for (const double time : table.time->times) {
    require(std::isfinite(time) && time > previous, "finite times that rise from row to row");
    previous = time;
  }
}

}  // namespace gapless
