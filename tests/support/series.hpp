#pragma once

#include <cmath>
#include <numbers>

#include "support/matrices.hpp"
#include "temporal/fit.hpp"
#include "temporal/simple.hpp"

namespace gapless::testing {

constexpr int period = 24;

/// Series of different sizes with a daily shape, shared swings and noise of their own.
inline DenseMatrix<double> daily_series(std::int64_t steps, std::int64_t series) {
  const DenseMatrix<double> noise = normal_matrix(steps, series + 2, 7);
  DenseMatrix<double> table{steps, series, std::vector<double>(steps * series)};
  std::array<double, 2> swings{};
  for (std::int64_t step = 0; step < steps; ++step) {
    for (const int which : {0, 1})
      swings[which] = 0.7 * swings[which] + 0.1 * noise(step, series + which);
    for (std::int64_t index = 0; index < series; ++index) {
      const double day = std::sin(2 * std::numbers::pi * step / period + index % 5);
      table(step, index) =
          (1 + index % 7) * std::exp(0.6 * day + swings[index % 2] + 0.03 * noise(step, index));
    }
  }
  return table;
}

template <class T>
DenseMatrix<T> rows_of(const DenseMatrix<T>& table, std::int64_t first, std::int64_t count) {
  const auto begin = table.values.begin() + first * table.columns;
  return {count, table.columns, {begin, begin + count * table.columns}};
}

inline std::vector<Cell> hidden_in(const DenseMatrix<float>& grid) {
  std::vector<Cell> hidden;
  for (std::int64_t index = 0; index < std::ssize(grid.values); ++index) {
    if (!std::isnan(grid.values[index]) && Random(2, 2).uniform(index) < 0.125) {
      hidden.push_back({index / grid.columns, index % grid.columns});
    }
  }
  return hidden;
}

inline DenseMatrix<float> lines_through(DenseMatrix<float> grid) {
  std::vector<float> series(grid.rows);
  for (std::int64_t column = 0; column < grid.columns; ++column) {
    for (std::int64_t row = 0; row < grid.rows; ++row) series[row] = grid(row, column);
    temporal::interpolate(series, 0);
    for (std::int64_t row = 0; row < grid.rows; ++row) grid(row, column) = series[row];
  }
  return grid;
}

/// The error of `filled` over that of straight lines through `grid`.
inline double against_lines(const DenseMatrix<float>& filled, const DenseMatrix<float>& grid,
                            const DenseMatrix<double>& truth) {
  return relative_error(filled.values, truth.values) /
         relative_error(lines_through(grid).values, truth.values);
}

}  // namespace gapless::testing
