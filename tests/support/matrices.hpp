#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/cells.hpp"
#include "core/random.hpp"
#include "gapless/matrix.hpp"

namespace gapless::testing {

template <class T = double>
DenseMatrix<T> normal_matrix(std::int64_t rows, std::int64_t columns, std::uint64_t seed) {
  DenseMatrix<T> matrix{rows, columns, std::vector<T>(rows * columns)};
  const Random random(seed, 0);
  for (std::size_t index = 0; index < matrix.values.size(); ++index) {
    matrix.values[index] = static_cast<T>(random.normal(index));
  }
  return matrix;
}

/// A copy in precision T that keeps each cell with probability `known`.
template <class T>
DenseMatrix<T> with_holes(const DenseMatrix<double>& whole, double known) {
  DenseMatrix<T> matrix{whole.rows, whole.columns, {whole.values.begin(), whole.values.end()}};
  const Random random(1, 1);
  for (std::size_t index = 0; index < matrix.values.size(); ++index) {
    if (random.uniform(index) >= known) matrix.values[index] = hole<T>;
  }
  return matrix;
}

/// The size of the difference over the size of `expected`; NaN if either holds one.
template <class A, class B>
double relative_error(const std::vector<A>& found, const std::vector<B>& expected) {
  if (found.size() != expected.size()) return hole<>;
  double difference = 0;
  double size = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    difference += std::pow(double{found[index]} - expected[index], 2);
    size += std::pow(double{expected[index]}, 2);
  }
  return difference == 0 ? 0 : std::sqrt(difference / size);
}

}  // namespace gapless::testing
