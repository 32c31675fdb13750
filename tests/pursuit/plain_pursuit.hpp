// An oracle that shares nothing with the solver: the textbook ADMM, on three arrays of doubles,
// with a whole SVD in each iteration.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <valarray>
#include <vector>

#include "gapless/matrix.hpp"

namespace gapless::testing {

using Columns = std::vector<std::valarray<double>>;

/// By one-sided Jacobi rotations.
inline Columns with_shrunk_singular_values(Columns left, double threshold) {
  const std::size_t size = left.size();
  Columns right(size, std::valarray<double>(size));
  for (std::size_t j = 0; j < size; ++j) right[j][j] = 1;
  for (bool has_turned = true; std::exchange(has_turned, false);) {
    for (std::size_t p = 0; p < size; ++p) {
      for (std::size_t q = 0; q < p; ++q) {
        const double pp = (left[p] * left[p]).sum();
        const double qq = (left[q] * left[q]).sum();
        const double pq = (left[p] * left[q]).sum();
        if (std::abs(pq) <= 1e-11 * (pp + qq)) continue;
        has_turned = true;
        const double angle = std::atan(2 * pq / (pp - qq)) / 2;
        for (Columns* side : {&left, &right}) {
          const std::valarray<double> old = (*side)[p];
          (*side)[p] = std::cos(angle) * old + std::sin(angle) * (*side)[q];
          (*side)[q] = std::cos(angle) * (*side)[q] - std::sin(angle) * old;
        }
      }
    }
  }
  Columns shrunk(size, std::valarray<double>(left[0].size()));
  for (std::size_t k = 0; k < size; ++k) {
    const double singular = std::sqrt((left[k] * left[k]).sum());
    if (singular <= threshold) continue;
    for (std::size_t j = 0; j < size; ++j) {
      shrunk[j] += (1 - threshold / singular) * right[k][j] * left[k];
    }
  }
  return shrunk;
}

inline DenseMatrix<double> plain_pursuit(const DenseMatrix<double>& values, double alpha,
                                         double noise, int iterations) {
  const Columns zeros(values.columns, std::valarray<double>(values.rows));
  Columns target = zeros;
  Columns multipliers = zeros;
  DenseMatrix<double> low_rank = values;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Columns shrunk = with_shrunk_singular_values(target, 1);
    for (std::int64_t row = 0; row < values.rows; ++row) {
      for (std::int64_t column = 0; column < values.columns; ++column) {
        const bool is_known = !std::isnan(values(row, column));
        const double value = is_known ? values(row, column) : 0;
        double& multiplier = multipliers[column][row];
        low_rank(row, column) = shrunk[column][row];
        const double rest = value - shrunk[column][row] + multiplier;
        const double sparse = !is_known                         ? rest
                              : std::abs(rest) <= noise + alpha ? rest * noise / (noise + alpha)
                                                                : rest - std::copysign(alpha, rest);
        multiplier = rest - sparse;
        target[column][row] = value - sparse + multiplier;
      }
    }
  }
  return low_rank;
}

}  // namespace gapless::testing
