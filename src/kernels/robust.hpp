// Kernels of constrained robust PCA. The solver that they run is in robust_admm.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "core/arithmetic.hpp"
#include "gapless/separate.hpp"

namespace gapless {

/// A few long columns, cut into slabs of rows.
template <class T>
struct Columns {
  static constexpr int slab_rows = 128;

  T* data;
  std::int64_t length;
  int count;
  std::int64_t slab_stride;
  std::int64_t column_stride;

  /// Each column right after the one before.
  static constexpr Columns plain(T* data, std::int64_t length, int count) {
    return {data, length, count, slab_rows, length};
  }

  /// Each slab in one piece, so that a pass reads one stream. The last is filled up with zeros.
  static constexpr Columns slabbed(T* data, std::int64_t length, int count) {
    return {data, length, count, std::int64_t{slab_rows} * count, slab_rows};
  }

  [[nodiscard]] constexpr std::int64_t slabs() const { return ceil_div(length, slab_rows); }
  [[nodiscard]] constexpr Columns<const T> view() const {
    return {data, length, count, slab_stride, column_stride};
  }
  constexpr T& operator()(std::int64_t row, int column) const {
    return data[row / slab_rows * slab_stride + column * column_stride + row % slab_rows];
  }
};

/// The most columns that `gram` and `combine` take: two dictionaries and a vector.
constexpr int most_combined_columns = 2 * most_dictionary_columns + 1;

/// A GPU reads columns in fours, and so up to three past the end of a slab.
constexpr int basis_margin = 3 * Columns<float>::slab_rows;

struct AdmmSettings {
  double alpha;  ///< 0 for the default.
  double rho;    ///< 0 to follow the data.
  double tolerance;
  int max_iterations;
  bool is_warm;
};

/// Every pointer is to the device's memory.
template <class T>
struct RobustBatch {
  Columns<const T> basis;  ///< Orthonormal and slabbed, with `basis_margin` zeros after it.
  const double* singular_values;
  const T* values;
  T* clean;
  /// If not null, each vector was divided by its unit, and so is its clean part.
  const double* units;
  Optimality* results;
  std::int64_t count;
  AdmmSettings settings;
};

template <class T>
class RobustKernelsFor {
 public:
  virtual ~RobustKernelsFor() = default;

  /// The inner products of all pairs of columns, summed in double precision, in host memory.
  virtual std::vector<double> gram(const Columns<const T>& columns) = 0;
  /// to = from * weights, in double precision. The weights lie row after row in host memory.
  /// The two may be the same columns.
  virtual void combine(const Columns<const T>& from, std::span<const double> weights,
                       const Columns<T>& to) = 0;
  /// Runs the fast ADMM on each vector. Calls `poll`, which may throw, now and then.
  virtual void separate(const RobustBatch<T>& batch, const std::function<void()>& poll) = 0;
};

class RobustKernels {
 public:
  RobustKernels(std::unique_ptr<RobustKernelsFor<float>> floats,
                std::unique_ptr<RobustKernelsFor<double>> doubles)
      : floats_(std::move(floats)), doubles_(std::move(doubles)) {}

  template <class T>
  RobustKernelsFor<T>& of() {
    if constexpr (std::is_same_v<T, float>) {
      return *floats_;
    } else {
      return *doubles_;
    }
  }

 private:
  std::unique_ptr<RobustKernelsFor<float>> floats_;
  std::unique_ptr<RobustKernelsFor<double>> doubles_;
};

}  // namespace gapless
