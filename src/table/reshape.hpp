// New matrices from old.
#pragma once

#include <cstdint>
#include <optional>

#include "core/cells.hpp"
#include "core/row_range.hpp"
#include "gapless/fill.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

/// The most cells that a table gets when its size does not follow from that of a file.
constexpr std::int64_t most_implied_cells = std::int64_t{1} << 30;

template <class T>
DenseMatrix<T> all_holes(std::int64_t rows, std::int64_t columns);

Matrix transposed(const Matrix& matrix);

/// The cells of `known`, and those of `filled` in its holes. It is sparse only if both are.
Matrix with_fills(const Matrix& known, const Matrix& filled);

/// Calls `visit(column, value)` for the holes in one row of `known` that `filled` has a value for.
template <class Visit>
void for_fills_in_row(const Matrix& known, const Matrix& filled, std::int64_t row, Visit&& visit) {
  const auto offer = [&](std::int64_t column, double value) {
    if (!std::isnan(value) && std::isnan(value_at(known, row, column))) visit(column, value);
  };
  std::visit([&](const auto& cells) { for_known_in_row(cells, row, offer); }, filled);
}

/// The fill for a hole, with its interval if there is one.
Answer answer_at(const Matrix& filled, const std::optional<Intervals>& intervals,
                 const Cell& hole_cell);

/// A copy of a part of `matrix`, of the same kind.
Matrix block_of(const Matrix& matrix, RowRange rows, ColumnRange columns);

/// Adds the rows of `more`, which is of the same kind and width.
void append_rows(Matrix& matrix, const Matrix& more);

/// The shape and kind of `matrix`, without its cells.
Matrix hollow(const Matrix& matrix);

std::int64_t bytes_of(const Matrix& matrix);

}  // namespace gapless
