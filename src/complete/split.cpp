#include "complete/split.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "table/reshape.hpp"

namespace gapless {
namespace {

template <class T>
DenseMatrix<T> picked(const DenseMatrix<T>& values, std::span<const std::int64_t> rows) {
  DenseMatrix<T> part{std::ssize(rows), values.columns};
  part.values.reserve(part.rows * part.columns);
  for (const std::int64_t row : rows) {
    const auto first = values.values.begin() + row * values.columns;
    part.values.insert(part.values.end(), first, first + values.columns);
  }
  return part;
}

SparseMatrix picked(const SparseMatrix& values, std::span<const std::int64_t> rows) {
  SparseMatrix part{std::ssize(rows), values.columns, {0}};
  for (const std::int64_t row : rows) {
    for_known_in_row(values, row, [&](std::int64_t column, double value) {
      part.column_indices.push_back(static_cast<std::int32_t>(column));
      part.values.push_back(value);
    });
    part.row_starts.push_back(std::ssize(part.values));
  }
  return part;
}

DenseMatrix<double> Factors::* factor_of(Side side) {
  return side == Side::rows ? &Factors::left : &Factors::right;
}

}  // namespace

double PartedFactors::estimate(std::int64_t row, std::int64_t column) const {
  if (!split) return stacked.estimate(row, column);
  const RowGroups& groups = split->groups;
  return split->side == Side::rows
             ? stacked.estimate(row,
                                column + groups.of_row[row] * (stacked.right.rows / groups.count))
             : stacked.estimate(row + groups.of_row[column] * (stacked.left.rows / groups.count),
                                column);
}

Matrix lines_as_rows(Matrix values, Side side) {
  return side == Side::rows ? std::move(values) : transposed(values);
}

Matrix rows_of(const Matrix& values, std::span<const std::int64_t> rows) {
  return std::visit([&](const auto& cells) { return Matrix(picked(cells, rows)); }, values);
}

DenseMatrix<double> rows_of(const DenseMatrix<double>& factor, std::span<const std::int64_t> rows) {
  return picked(factor, rows);
}

Factors stack(const Split& split, const std::vector<Factors>& parts) {
  Factors stacked;
  DenseMatrix<double>& dealt = stacked.*factor_of(split.side);
  DenseMatrix<double>& shared = stacked.*factor_of(opposite(split.side));
  dealt.rows = std::ssize(split.groups.of_row);
  dealt.columns = shared.columns = parts.front().left.columns;
  std::vector<std::int64_t> taken(parts.size());
  for (const std::int32_t part : split.groups.of_row) {
    const auto first =
        (parts[part].*factor_of(split.side)).values.begin() + taken[part]++ * dealt.columns;
    dealt.values.insert(dealt.values.end(), first, first + dealt.columns);
  }
  for (const Factors& part : parts) {
    const DenseMatrix<double>& own = part.*factor_of(opposite(split.side));
    shared.values.insert(shared.values.end(), own.values.begin(), own.values.end());
    shared.rows += own.rows;
  }
  return stacked;
}

std::vector<Factors> unstack(const Split& split, const Factors& stacked) {
  const DenseMatrix<double>& dealt = stacked.*factor_of(split.side);
  const DenseMatrix<double>& shared = stacked.*factor_of(opposite(split.side));
  std::vector<std::int64_t> block(shared.rows / split.groups.count);
  std::vector<Factors> parts;
  for (const std::vector<std::int64_t>& members : split.groups.members()) {
    std::iota(block.begin(), block.end(), std::ssize(parts) * std::ssize(block));
    Factors& part = parts.emplace_back();
    if (dealt.rows > 0) part.*factor_of(split.side) = picked(dealt, members);
    part.*factor_of(opposite(split.side)) = picked(shared, block);
  }
  return parts;
}

}  // namespace gapless
