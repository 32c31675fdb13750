#include "complete/screening.hpp"

#include "survey/implausible_cells.hpp"

namespace gapless {
namespace {

template <class T>
Matrix emptied(const DenseMatrix<T>& values, const Table& /*table*/, std::span<const Cell> cells) {
  DenseMatrix<T> rest = values;
  for (const Cell& cell : cells) rest(cell.row, cell.column) = hole<T>;
  return rest;
}

Matrix emptied(const SparseMatrix& values, const Table& table, std::span<const Cell> cells) {
  const KnownCells known(table, cells);
  SparseMatrix rest{values.rows, values.columns, {0}};
  for (std::int64_t row = 0; row < values.rows; ++row) {
    known.for_row(row, [&](std::int64_t column, double value) {
      rest.column_indices.push_back(static_cast<std::int32_t>(column));
      rest.values.push_back(value);
    });
    rest.row_starts.push_back(std::ssize(rest.values));
  }
  return rest;
}

}  // namespace

Table without_cells(const Table& table, std::span<const Cell> cells) {
  const auto empty_cells = [&](const auto& values) { return emptied(values, table, cells); };
  return {std::visit(empty_cells, table.values), table.row_labels, table.column_labels, table.time};
}

Screening::Screening(Job& given, const PlausibleRanges& ranges, Warnings& warnings)
    : given_(given),
      set_aside_(implausible_cells(given.context, given.table, given.profile, ranges, warnings)) {
  if (set_aside_.empty()) return;
  table_ = without_cells(given.table, set_aside_);
  job_.emplace(given.context, table_).level = given.level;
}

void Screening::set_limits(const Limits& limits) {
  given_.limits = limits;
  if (job_) job_->limits = limits;
}

}  // namespace gapless
