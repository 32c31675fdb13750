// Kernels over dense arrays of floats, for the models of time series.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "kernels/array_steps.hpp"
#include "kernels/factor_steps.hpp"
#include "kernels/masking_steps.hpp"
#include "kernels/shrinking_steps.hpp"
#include "kernels/table_steps.hpp"

namespace gapless {
namespace steps {

template <class... T>
using AnyIn = std::variant<Scale, AddScaled, Square, WhiteNoise, Reveal, Whitening, Multiply,
                           BeginConjugate, Dot, AdvanceConjugate, TurnConjugate, ShrinkBasis,
                           ShareOutside, Reconcile, Mix<T>..., InnerProduct<T>..., CopyPlaces<T>...,
                           MultiplySparse<T>..., DescendAboveZero<T>..., AscendResiduals<T>...,
                           MaskStrips<T>..., MaskEntries, SurveyColumns<T>..., SurveyRows<T>...,
                           MergeShares<Moments>, MergeShares<RowTally>, ScaleCells<T, float>...,
                           ScaleCells<T, double>..., MakeHoles<T>..., FillStrips<T>...>;
using Any = AnyIn<float, double>;

}  // namespace steps

/// Stored row after row, with a multiple of 16 columns.
struct Array {
  float* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t columns = 0;

  [[nodiscard]] constexpr std::int64_t size() const { return rows * columns; }
  [[nodiscard]] constexpr Array slice(std::int64_t first_row, std::int64_t count) const {
    return {data + first_row * columns, count, columns};
  }
};

/// An array, or its transpose.
struct Oriented {
  constexpr Oriented(const Array& stored, bool transposed = false)
      : array(stored), is_transposed(transposed) {}

  [[nodiscard]] constexpr std::int64_t rows() const {
    return is_transposed ? array.columns : array.rows;
  }
  [[nodiscard]] constexpr std::int64_t columns() const {
    return is_transposed ? array.rows : array.columns;
  }
  [[nodiscard]] constexpr std::int64_t row_stride() const {
    return is_transposed ? 1 : array.columns;
  }
  [[nodiscard]] constexpr std::int64_t column_stride() const {
    return is_transposed ? array.columns : 1;
  }

  Array array;
  bool is_transposed;
};

constexpr Oriented transposed(const Oriented& matrix) {
  return {matrix.array, !matrix.is_transposed};
}

/// The orthonormal Hartley transform down each column: the real cousin of Fourier's, and its own
/// inverse. The columns come in multiples of `hartley_unit`.
struct Hartley {
  std::span<const int> radices;   ///< In host memory. Their product is the number of rows.
  const float* roots;             ///< Cosine and sine of -2 pi k / rows, for each k.
  const std::int32_t* wave_rows;  ///< The row of the waves that holds each frequency index.
  const float* weights;           ///< If not null, multiplies the waves, whichever way it goes.
  bool is_to_waves;
};

constexpr int hartley_unit = 32;

class ArrayKernels {
 public:
  virtual ~ArrayKernels() = default;

  /// Takes a step at each place. Stores the sum of what it returns in `sum`, if that is given.
  virtual void for_each(std::int64_t rows, int columns, const steps::Any& step, double* sum) = 0;
  virtual void multiply(const Oriented& left, const Oriented& right, const Array& product) = 0;
  virtual void transform(const Hartley& hartley, const Array& from, const Array& to) = 0;
  /// For each of a stack of symmetric squares, the upper triangle R with R R' = its inverse. A
  /// place without a positive pivot is left zero. Overwrites the squares.
  virtual void inverse_roots(const Array& squares, const Array& roots) = 0;

  void for_each(const Array& shape, const steps::Any& step, double* sum = nullptr) {
    for_each(shape.rows, static_cast<int>(shape.columns), step, sum);
  }
};

}  // namespace gapless
