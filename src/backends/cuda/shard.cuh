// The shard kernels that are the same for both layouts.
#pragma once

#include "backends/cuda/low_rank.cuh"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/tile_product.cuh"

namespace gapless::cuda {

template <class T>
__global__ void survey_kernel(const T* __restrict__ values, std::int64_t count, Meeting meeting,
                              Survey* survey) {
  constexpr int run = 8;  // Loads in flight at once.
  await_turn();
  double sums[2] = {};
  for (auto first = std::int64_t{blockIdx.x} * blockDim.x * run + threadIdx.x; first < count;
       first += threads_in_grid() * run) {
    int known = 0;
    T squares = 0;
#pragma unroll
    for (int step = 0; step < run; ++step) {
      const std::int64_t index = first + step * blockDim.x;
      const T value = index < count ? values[index] : T{NAN};
      known += !isnan(value);
      squares += isnan(value) ? 0 : value * value;
    }
    sums[0] += known;
    sums[1] += squares;
  }
  if (across_grid(meeting, sums)) {
    survey->known += sums[0];
    survey->squares += sums[1];
  }
}

template <class T>
void add_survey_of(Gpu& gpu, const T* values, std::int64_t count, Survey* survey) {
  const Grid grid = gpu.striding(ceil_div(count, 8));
  gpu.launch(survey_kernel<T>, grid, values, count, gpu.meeting(grid.blocks), survey);
}

/// A normal matrix is a product of the vectors at a line's known cells with their own transpose.
/// `Vectors::of(line)` gives those as an operand, with its `depth`.
template <class T, int Size, class Vectors>
__global__ void __launch_bounds__(tile_threads)
    normal_matrices_kernel(Vectors vectors, std::int64_t first, int used, int width, T* matrices) {
  await_turn();
  const unsigned across = ceil_div(used, Size);
  const unsigned tile = blockIdx.x % (across * across);
  const std::int64_t line = blockIdx.x / (across * across);
  if (tile / across > tile % across) return;
  TileProduct<T, Size> product(tile / across * Size, tile % across * Size);
  const auto operand = vectors.of(first + line);
  product.add(operand, operand, 0, operand.depth);
  product.for_each_pair([&](int down, int right, T first_sum, T second_sum) {
    if (product.row() + down >= used || product.column() + right >= width) return;
    Pair<T>& pair =
        pair_at(matrices + (line * used + product.row() + down) * width + product.column() + right);
    pair = {pair.left + first_sum, pair.right + second_sum};
  });
}

template <class T, class Vectors>
void add_normal_matrices_of(Gpu& gpu, const Vectors& vectors, const Pass<T>& pass,
                            std::int64_t first, std::int64_t count, T* matrices) {
  const std::int64_t across = ceil_div(pass.used, 64);
  const bool is_small = pass.used <= 32;
  gpu.launch(
      is_small ? normal_matrices_kernel<T, 32, Vectors> : normal_matrices_kernel<T, 64, Vectors>,
      is_small ? TileProduct<T, 32>::grid(count)
               : TileProduct<T, 64>::grid(count * across * across),
      vectors, first, pass.used, pass.other.width, matrices);
}

}  // namespace gapless::cuda
