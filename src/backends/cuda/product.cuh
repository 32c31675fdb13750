// Whole matrix products with a narrow result, built from tile products.
#pragma once

#include "backends/cuda/tile_product.cuh"

namespace gapless::cuda {

constexpr int product_tile = 64;

/// Each segment of the depth writes a result of its own, one after another.
template <class T, class A, class B>
__global__ void __launch_bounds__(tile_threads)
    multiply_segments(A a, B b, std::int64_t depth, std::int64_t segment_depth, T* results) {
  await_turn();
  const unsigned across = ceil_div(b.lines, product_tile);
  const unsigned tiles = ceil_div(a.lines, product_tile) * across;
  const unsigned tile = blockIdx.x % tiles;
  const std::int64_t segment = blockIdx.x / tiles;
  TileProduct<T, product_tile> product(std::int64_t{tile / across} * product_tile,
                                       tile % across * product_tile);
  product.add(a, b, segment * segment_depth, min(depth, (segment + 1) * segment_depth));
  product.for_each_pair([&](int down, int right, T first, T second) {
    const std::int64_t row = product.row() + down;
    const std::int64_t column = product.column() + right;
    if (row >= a.lines || column >= b.lines) return;
    pair_at(results + (segment * a.lines + row) * b.lines + column) = {first, second};
  });
}

template <class Part, class Total>
__global__ void add_segments(const Part* __restrict__ parts, int segments, std::int64_t size,
                             Total* totals) {
  await_turn();
  for (auto index = thread_in_grid(); index < size; index += threads_in_grid()) {
    Total total = totals[index];
#pragma unroll 16
    for (int segment = 0; segment < segments; ++segment) total += parts[segment * size + index];
    totals[index] = total;
  }
}

template <class A, class B>
std::int64_t product_tiles(const A& a, const B& b) {
  return ceil_div(a.lines, product_tile) * ceil_div(b.lines, product_tile);
}

/// result = a b. The second operand has an even number of lines.
template <class T, class A, class B>
void assign_product(Gpu& gpu, const A& a, const B& b, std::int64_t depth, T* result) {
  gpu.launch(multiply_segments<T, A, B>, TileProduct<T, product_tile>::grid(product_tiles(a, b)), a,
             b, depth, depth, result);
}

/// result += a b. The depth is cut into as many segments as it takes to fill the GPU.
template <class T, class A, class B, class Total>
void add_product(Gpu& gpu, const A& a, const B& b, std::int64_t depth, Total* result) {
  constexpr int least_depth = 64;
  const std::int64_t tiles = product_tiles(a, b);
  if (tiles == 0 || depth == 0) return;
  const std::int64_t wanted = std::clamp<std::int64_t>(3 * gpu.multiprocessors() / tiles, 1,
                                                       std::max<std::int64_t>(32, depth / 1024));
  const std::int64_t segment_depth = round_up(ceil_div(depth, wanted), least_depth);
  const int segments = static_cast<int>(ceil_div(depth, segment_depth));
  const std::int64_t size = a.lines * b.lines;
  T* parts = gpu.scratch<T>(segments * size);
  gpu.launch(multiply_segments<T, A, B>, TileProduct<T, product_tile>::grid(tiles * segments), a, b,
             depth, segment_depth, parts);
  gpu.launch(add_segments<T, Total>, gpu.striding(size, 128), parts, segments, size, result);
}

}  // namespace gapless::cuda
