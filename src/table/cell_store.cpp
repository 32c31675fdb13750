#include "table/cell_store.hpp"

#include <algorithm>
#include <ranges>

#include "table/reshape.hpp"

namespace gapless {

double CellStore::at(const Cell& cell) const {
  return value_at(block({cell.row, cell.row + 1}, {cell.column, cell.column + 1}), 0, 0);
}

RowRange CellStore::band_from(std::int64_t row, std::int64_t values) const {
  // A row takes some memory even if it is empty.
  const auto size_before = [&](std::int64_t end) { return stored_before(end) + end; };
  const std::int64_t limit = size_before(row) + values;
  const auto ends =
      std::views::iota(static_cast<std::int32_t>(row + 1), static_cast<std::int32_t>(rows_));
  const auto too_far =
      std::ranges::partition_point(ends, [&](auto end) { return size_before(end + 1) <= limit; });
  return {row, row + 1 + (too_far - ends.begin())};
}

HeldCells::HeldCells(const Matrix& matrix)
    : CellStore(row_count(matrix), column_count(matrix)), matrix_(matrix) {}

Matrix HeldCells::block(RowRange rows, ColumnRange columns) const {
  return block_of(matrix_, rows, columns);
}

double HeldCells::at(const Cell& cell) const {
  return value_at(matrix_, cell.row, cell.column);
}

std::int64_t HeldCells::stored_before(std::int64_t row) const {
  const auto* sparse = std::get_if<SparseMatrix>(&matrix_);
  return sparse ? sparse->row_starts[row] : CellStore::stored_before(row);
}

Matrix TurnedCells::block(RowRange rows, ColumnRange columns) const {
  const RowRange their_rows = columns;
  const ColumnRange their_columns = rows;
  return transposed(cells_.block(their_rows, their_columns));
}

FilledBlock transposed(const Matrix& values, const std::optional<Intervals>& intervals) {
  FilledBlock turned{transposed(values)};
  if (intervals) turned.intervals = {transposed(intervals->lower), transposed(intervals->upper)};
  return turned;
}

}  // namespace gapless
