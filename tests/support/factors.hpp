#pragma once

#include "lowrank/completion.hpp"
#include "support/matrices.hpp"

namespace gapless::testing {

inline DenseMatrix<double> product_of(const Factors& factors) {
  DenseMatrix<double> product{factors.left.rows, factors.right.rows,
                              std::vector<double>(factors.left.rows * factors.right.rows)};
  estimate_rows({}, factors, 0, product.rows, product.values.data());
  return product;
}

/// Values of order 1, whose singular values fall by `decay` from one to the next.
inline DenseMatrix<double> low_rank_matrix(std::int64_t rows, std::int64_t columns, int rank,
                                           double decay = 1) {
  Factors factors{normal_matrix(rows, rank, 11), normal_matrix(columns, rank, 12)};
  for (std::int64_t index = 0; index < rows * rank; ++index) {
    factors.left.values[index] *=
        std::pow(decay, index % rank) / (decay == 1 ? std::sqrt(rank) : 1);
  }
  return product_of(factors);
}

inline DenseMatrix<double> with_noise(DenseMatrix<double> matrix, double size) {
  const DenseMatrix<double> noise = normal_matrix(matrix.rows, matrix.columns, 13);
  for (std::size_t index = 0; index < noise.values.size(); ++index) {
    matrix.values[index] += size * noise.values[index];
  }
  return matrix;
}

inline double error_of(const Factors& factors, const DenseMatrix<double>& truth) {
  return relative_error(product_of(factors).values, truth.values);
}

template <class T = float>
LowRankFit fit_on(Device& device, const DenseMatrix<double>& whole, double known,
                  const AlsSettings& settings) {
  return Completion<T>({}, device, with_holes<T>(whole, known)).fit(settings);
}

}  // namespace gapless::testing
