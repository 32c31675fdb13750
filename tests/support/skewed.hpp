#pragma once

#include <cmath>

#include "core/random.hpp"
#include "gapless/matrix.hpp"

namespace gapless::testing {

/// About `share` of the cells, with `value(row, column)`, and all those of rows 1 and 2 and of
/// column 3. Other lines have from none to a few times the usual number, and the first and last
/// have none.
template <class Value>
SparseMatrix skewed_cells(std::int64_t rows, std::int64_t columns, double share, Value value) {
  const Random random(2, 2);
  SparseMatrix cells{rows, columns, {0}};
  for (std::int64_t row = 0; row < rows; ++row) {
    const double of_row = 3 * share * std::pow(random.uniform(row), 2);
    for (std::int32_t column = 1; column + 1 < columns; ++column) {
      const double chance = row == 1 || row == 2 || column == 3 ? 1 : of_row;
      if (row == 0 || row + 1 == rows) break;
      if (random.uniform(rows + row * columns + column) >= chance) continue;
      cells.column_indices.push_back(column);
      cells.values.push_back(value(row, column));
    }
    cells.row_starts.push_back(std::ssize(cells.values));
  }
  return cells;
}

}  // namespace gapless::testing
