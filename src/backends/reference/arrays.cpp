#include "backends/reference/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace gapless {

void ReferenceArrays::for_each(std::int64_t rows, int columns, const steps::Any& step,
                               double* sum) {
  double total = 0;
  for (std::int64_t index = 0; index < rows * columns; ++index) {
    const steps::Place at{index / columns, static_cast<int>(index % columns), index};
    total += std::visit([&](const auto& take) { return take(at); }, step);
  }
  if (sum != nullptr) *sum = total;
}

void ReferenceArrays::multiply(const Oriented& left, const Oriented& right, const Array& product) {
  const auto at = [](const Oriented& matrix, std::int64_t row, std::int64_t column) -> double {
    return matrix.array.data[row * matrix.row_stride() + column * matrix.column_stride()];
  };
  for (std::int64_t row = 0; row < product.rows; ++row) {
    for (std::int64_t column = 0; column < product.columns; ++column) {
      double sum = 0;
      for (std::int64_t k = 0; k < left.columns(); ++k)
        sum += at(left, row, k) * at(right, k, column);
      product.data[row * product.columns + column] = static_cast<float>(sum);
    }
  }
}

void ReferenceArrays::transform(const Hartley& hartley, const Array& from, const Array& to) {
  const std::int64_t length = from.rows;
  std::fill_n(to.data, to.size(), 0.0F);
  for (std::int64_t frequency = 0; frequency < length; ++frequency) {
    for (std::int64_t step = 0; step < length; ++step) {
      const double angle = 2 * std::numbers::pi * (frequency * step % length) / length;
      const double basis = (std::cos(angle) + std::sin(angle)) / std::sqrt(length);
      for (std::int64_t column = 0; column < from.columns; ++column) {
        const std::int64_t in_waves = hartley.wave_rows[frequency] * from.columns + column;
        const std::int64_t in_time = step * from.columns + column;
        const double weight = hartley.weights != nullptr ? hartley.weights[in_waves] : 1;
        to.data[hartley.is_to_waves ? in_waves : in_time] +=
            basis * weight * from.data[hartley.is_to_waves ? in_time : in_waves];
      }
    }
  }
}

// Gram-Schmidt on the unit vectors, in the inner product that the square defines.
void ReferenceArrays::inverse_roots(const Array& squares, const Array& roots) {
  const std::int64_t size = squares.columns;
  for (std::int64_t first = 0; first < squares.size(); first += size * size) {
    const float* square = squares.data + first;
    float* root = roots.data + first;
    std::fill_n(root, size * size, 0.0F);
    for (std::int64_t k = 0; k < size; ++k) {
      std::vector<double> vector(size);
      vector[k] = 1;
      double pivot = square[k * size + k];
      for (std::int64_t j = 0; j < k; ++j) {
        double overlap = 0;
        for (std::int64_t i = 0; i <= j; ++i)
          overlap += double{root[i * size + j]} * square[i * size + k];
        for (std::int64_t i = 0; i <= j; ++i) vector[i] -= overlap * root[i * size + j];
        pivot -= overlap * overlap;
      }
      for (std::int64_t i = 0; i <= k && pivot > 0; ++i)
        root[i * size + k] = vector[i] / std::sqrt(pivot);
    }
  }
}

}  // namespace gapless
