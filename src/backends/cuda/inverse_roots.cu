// Inverse Cholesky factors, one block to a matrix. Eliminating downward on (square | identity)
// turns the identity into the inverse factor. That part only ever fills the lower triangle, and
// the square is only needed above, so the two share one matrix. Pivots are taken a panel at a
// time from shared memory, so that the rows below are read and written once for all of them.
#include "backends/cuda/arrays.cuh"

namespace gapless::cuda {
namespace {

constexpr int panel_rows = 16;
constexpr int threads = 1024;

__global__ void __launch_bounds__(threads)
    inverse_roots_kernel(float* squares, int size, float* roots) {
  extern __shared__ float panel[];
  __shared__ float reciprocals[panel_rows];
  await_turn();
  float* const matrix = squares + std::int64_t{blockIdx.x} * size * size;
  float* const root = roots + std::int64_t{blockIdx.x} * size * size;
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;

  for (int top = 0; top < size; top += panel_rows) {
    // What a pivot's row takes from another row, in the part that is the inverse factor or above.
    const auto entry = [&](int k, int column, int row) {
      return column == top + k                   ? 1
             : column < top + k || column >= row ? panel[k * size + column]
                                                 : 0;
    };
    __syncthreads();
    for (int index = threadIdx.x; index < panel_rows * size; index += threads) {
      const int column = index % size;
      panel[index] = column >= top && column < top + index / size ? 0 : matrix[top * size + index];
    }
    for (int k = 0; k < panel_rows; ++k) {
      __syncthreads();
      const float pivot = panel[k * size + top + k];
      const float reciprocal = pivot > 0 ? 1 / pivot : 0;
      if (threadIdx.x == 0) reciprocals[k] = reciprocal;
      const int row = warp % panel_rows;
      if (row <= k) continue;
      const float multiple = panel[k * size + top + row] * reciprocal;
      for (int column = warp / panel_rows * warp_size + lane; column < size;
           column += threads / panel_rows) {
        panel[row * size + column] -= multiple * entry(k, column, top + row);
      }
    }
    __syncthreads();
    for (int index = threadIdx.x; index < panel_rows * size; index += threads) {
      const int k = index % panel_rows;
      root[index / panel_rows * size + top + k] =
          entry(k, index / panel_rows, size) * sqrtf(reciprocals[k]);
    }
    for (int row = top + panel_rows + warp; row < size; row += threads / warp_size) {
      float multiples[panel_rows];
#pragma unroll
      for (int k = 0; k < panel_rows; ++k) multiples[k] = panel[k * size + row] * reciprocals[k];
      for (int column = lane; column < size; column += warp_size) {
        if (column >= top + panel_rows && column < row) continue;
        float value = column >= top && column < row ? 0 : matrix[row * size + column];
#pragma unroll
        for (int k = 0; k < panel_rows; ++k) value -= multiples[k] * entry(k, column, row);
        matrix[row * size + column] = value;
      }
    }
  }
}

}  // namespace

void inverse_roots(Gpu& gpu, const Array& squares, const Array& roots) {
  const int size = static_cast<int>(squares.columns);
  gpu.launch(inverse_roots_kernel,
             {squares.rows / size, threads, panel_rows * size * sizeof(float)}, squares.data, size,
             roots.data);
}

}  // namespace gapless::cuda
