#include "io/spooled_cells.hpp"

#include <algorithm>
#include <utility>

#include "table/reshape.hpp"

namespace gapless {
namespace {

constexpr std::int64_t values_per_read = 1 << 15;

}  // namespace

DenseSpool::DenseSpool(SpooledArray<double> values, std::int64_t rows, std::int64_t width,
                       std::vector<std::int64_t> places)
    : CellStore(rows, std::ssize(places)),
      values_(std::move(values)),
      width_(width),
      places_(std::move(places)) {}

Matrix DenseSpool::block(RowRange rows, ColumnRange columns) const {
  DenseMatrix<double> cells = all_holes<double>(rows.size(), columns.size());
  const std::int64_t first = places_[columns.begin];
  const std::int64_t span = places_[columns.end - 1] + 1 - first;
  // Skipping a short stretch of each row costs more than reading it.
  constexpr std::int64_t short_stretch = 1024;
  const std::int64_t at_once = width_ - span < short_stretch ? 1 + values_per_read / width_ : 1;
  std::vector<double> read;
  for (std::int64_t top = 0; top < cells.rows; top += at_once) {
    const std::int64_t height = std::min(at_once, cells.rows - top);
    read.resize((height - 1) * width_ + span);
    values_.read((rows.begin + top) * width_ + first, read);
    for (std::int64_t row = 0; row < height; ++row) {
      for (std::int64_t column = 0; column < cells.columns; ++column) {
        cells(top + row, column) = read[row * width_ + places_[columns.begin + column] - first];
      }
    }
  }
  return cells;
}

SparseSpool::SparseSpool(std::int64_t rows, std::int64_t columns, bool gives_dense_blocks)
    : CellStore(rows, columns), gives_dense_blocks_(gives_dense_blocks) {
  row_starts_.reserve(rows + 1);
}

void SparseSpool::append(const SparseMatrix& band) {
  for (std::int64_t row = 1; row <= band.rows; ++row) {
    row_starts_.push_back(values_.size() + band.row_starts[row]);
  }
  column_indices_.append(band.column_indices);
  values_.append(band.values);
}

SparseMatrix SparseSpool::whole_rows(RowRange rows) const {
  const std::int64_t first = row_starts_[rows.begin];
  const std::int64_t count = row_starts_[rows.end] - first;
  SparseMatrix cells{rows.size(),
                     columns(),
                     {row_starts_.begin() + rows.begin, row_starts_.begin() + rows.end + 1},
                     column_indices_.read(first, count),
                     values_.read(first, count)};
  for (std::int64_t& start : cells.row_starts) start -= first;
  return cells;
}

Matrix SparseSpool::block(RowRange rows, ColumnRange columns) const {
  if (!gives_dense_blocks_ && columns.size() == this->columns()) return whole_rows(rows);
  Matrix cells = gives_dense_blocks_ ? Matrix(all_holes<double>(rows.size(), columns.size()))
                                     : SparseMatrix{0, columns.size(), {0}};
  for (std::int64_t top = rows.begin; top < rows.end;) {
    const std::int64_t bottom = std::min(rows.end, band_from(top, values_per_read).end);
    const Matrix part = block_of(whole_rows({top, bottom}), {0, bottom - top}, columns);
    if (auto* dense = std::get_if<DenseMatrix<double>>(&cells)) {
      for_each_known(part, [&](std::int64_t row, std::int64_t column, double value) {
        (*dense)(top - rows.begin + row, column) = value;
      });
    } else {
      append_rows(cells, part);
    }
    top = bottom;
  }
  return cells;
}

std::int64_t SparseSpool::stored_before(std::int64_t row) const {
  return gives_dense_blocks_ ? CellStore::stored_before(row) : row_starts_[row];
}

}  // namespace gapless
