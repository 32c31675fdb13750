// The inner loops of the CPU back end. Their files are compiled once for each instruction set, so
// this header holds no inline code for the linker to merge.
#pragma once

#include <cstdint>

namespace gapless {

enum class Update { assign, add, subtract };

/// c (rows by columns) is updated with a (rows by depth) times b (depth by columns).
/// `columns` is a multiple of 16.
template <class T>
struct Product {
  std::int64_t rows, columns, depth;
  const T* a;
  std::int64_t a_row_stride, a_depth_stride;
  const T* b;
  std::int64_t b_stride;
  T* c;
  std::int64_t c_stride;
  Update update;
};

/// A block of cells beside the block of estimates that is to become its weights.
template <class T>
struct Weighing {
  std::int64_t rows, columns;
  const T* values;
  std::int64_t values_stride;
  T* estimates;
  std::int64_t estimates_stride;
  bool is_residual;    ///< A known cell weighs value - estimate if true, else its estimate.
  std::int64_t ahead;  ///< How far on the values lie that will be wanted next.
};

/// The known cells of one line, beside the line's vector.
template <class T>
struct SparseLine {
  std::int64_t known;
  const std::int32_t* indices;
  const T* values;  ///< A cell weighs value - estimate, or its estimate if there are no values.
  const T* own;     ///< Counts as zero if null.
  const T* other;
  int width;
};

template <class T>
struct ListedCell {
  std::int32_t row, column;
  T value;
};

/// Cells to take a stochastic step on, one after another; see kernels/sgd.hpp.
template <class T>
struct CellRun {
  std::int64_t count;
  const ListedCell<T>* samples;
  T* left;
  T* right;
  int width;
  int left_constant, right_constant;  ///< The places that stay 1, or -1.
  T inverse_rate;
};

template <class T>
struct SparseRoutines {
  /// Adds the other side's vectors times their weights to `sum`. Returns the sum of squared
  /// weights.
  double (*add_weighted)(const SparseLine<T>& line, T* sum);
  /// Returns the sum of squared residuals, each from before its step.
  double (*descend)(const CellRun<T>& run);
};

/// Some columns of a `Hartley` transform.
struct HartleyStrip {
  static constexpr int columns = 32;
  std::int64_t rows, stride;
  const int* radices;
  int passes;
  const float* roots;
  const std::int32_t* wave_rows;
  const float* weights;
  bool is_to_waves;
  const float* from;
  float* to;
  float* scratch;  ///< Room for the strip twice, from the start of a cache line.
};

template <class T>
struct Routines {
  void (*multiply)(const Product<T>& product);
  /// Holes weigh zero. Returns the sum of squared weights.
  double (*weigh)(const Weighing<T>& block);
  const SparseRoutines<T>* sparse;
  /// Adds the count and the sum of squares of the values that are not NaN.
  void (*survey)(const T* values, std::int64_t count, double* known, double* squares);
  /// Cholesky factorisation of an upper triangle, in place. The diagonal is left holding
  /// reciprocals, and a place without a positive pivot is dropped.
  void (*factorise)(T* matrix, int size, int width);
  /// Solves with a factorised matrix, in place.
  void (*substitute)(const T* matrix, int size, int width, T* vector);
  /// The inverse of a factorised matrix's triangle. `size` is a multiple of 16, and the width.
  void (*invert_triangle)(const T* matrix, int size, T* inverse);
};

struct RobustRoutines;
struct BundleRoutines;
struct GraphRoutines;
struct PatternRoutines;
struct SampleRoutines;

struct RoutineSet {
  Routines<float> floats;
  Routines<double> doubles;
  void (*transform_strip)(const HartleyStrip& strip);
  const SampleRoutines* samples;
  const RobustRoutines* robust;
  const BundleRoutines* bundles;
  const GraphRoutines* graphs;
  const PatternRoutines* patterns;
};

namespace baseline {
extern const RoutineSet routine_set;
}
namespace avx2 {
extern const RoutineSet routine_set;
}
namespace avx512 {
extern const RoutineSet routine_set;
}

}  // namespace gapless
