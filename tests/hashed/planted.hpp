#pragma once

#include "lowrank/layout.hpp"
#include "parts/partition.hpp"
#include "support/matrices.hpp"

namespace gapless::testing {

/// Row r mixes the `rank` positive patterns of family `r % families`.
inline DenseMatrix<double> planted(std::int64_t rows, std::int64_t columns, int rank,
                                   int families = 1) {
  DenseMatrix<double> matrix{rows, columns, std::vector<double>(rows * columns)};
  for (int place = 0; place < rank; ++place) {
    const Random shares(2, place);
    const Random patterns(3, place);
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        matrix(row, column) +=
            shares.uniform(row) * patterns.uniform(row % families * columns + column);
      }
    }
  }
  return matrix;
}

inline RowGroups in_turn(std::int64_t rows, int count) {
  RowGroups groups{count, {}};
  for (int row = 0; row < rows; ++row) groups.of_row.push_back(row % count);
  return groups;
}

}  // namespace gapless::testing
