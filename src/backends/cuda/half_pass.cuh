#pragma once

#include <cuda_fp16.h>

#include "backends/cuda/gpu.cuh"
#include "kernels/low_rank_types.hpp"

namespace gapless::cuda {

/// The power of two that brings `magnitude` to between 1 and 2.
__host__ __device__ inline double scale_for(double magnitude) {
  return magnitude > 0x1p-100 && magnitude < 0x1p100 ? ldexp(1.0, -ilogb(magnitude)) : 1;
}

/// Cells in half precision, as tensor cores read them: 64 by 64 tiles of 8 by 8 cores, all in row
/// order. Cores can be transposed as they are loaded, so one copy serves both sides. NaN marks a
/// hole, and pads both sides to a multiple of `block`.
struct HalfCells {
  static constexpr int tile = 64;
  static constexpr int block = 2 * tile;

  __half* data;
  std::int64_t tiles_across;
  double scale;  ///< A power of two that they were multiplied by, to come near 1.

  /// In pairs, from one cell to another in the same tile.
  __device__ static int step(int down, int right) {
    return ((down & 56) * 64 + (right & 56) * 8 + (down & 7) * 8 + (right & 7)) / 2;
  }

  /// `column` is even.
  [[nodiscard]] __device__ __half2* at(std::int64_t row, std::int64_t column) const {
    const std::int64_t corner = (row / tile * tiles_across + column / tile) * tile * tile;
    return reinterpret_cast<__half2*>(data + corner) + step(row % tile, column % tile);
  }
};

enum class Weights {
  cells,      ///< As they are.
  residuals,  ///< Cells less the estimates of `own`, which is rounded to half precision.
  estimates,  ///< Those of `own`, on the known cells.
};

/// Multiplies weights by the other factor in half precision, in one fused kernel.
template <class T>
class HalfPass {
 public:
  explicit HalfPass(Gpu& gpu) : gpu_(gpu) {}

  static bool is_offered(const Gpu& gpu, int width);

  /// Takes the side and the other factor for the calls of `add` that follow.
  void prepare(const Pass<T>& pass);

  /// sums += weights other. Adds the squared weights to the error in `totals`, if given.
  void add(const HalfCells& cells, Weights weights, Lines<T> own, Lines<T> sums,
           StepTotals* totals);

 private:
  Gpu& gpu_;
  Side side_ = Side::rows;
  std::int64_t other_tiles_ = 0;
  Buffer<__half> other_;
  Buffer<double> other_scale_;
};

}  // namespace gapless::cuda
