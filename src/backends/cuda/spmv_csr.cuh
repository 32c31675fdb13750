// CSR, a block to a tile. The entries are read in order whatever the rows' lengths, and their terms
// wait in shared memory to be summed by row.
#pragma once

#include "backends/cuda/reduce.cuh"
#include "kernels/products.hpp"

namespace gapless::cuda {

constexpr int csr_threads = 256;
constexpr int csr_tile = 1024;

/// Keeps rows whose length is a power of two out of each other's banks.
__device__ inline int staggered(int entry) {
  return entry + entry / 16;
}

/// For a tile of one row or piece. The last piece to arrive adds up all of them, in their order.
__device__ inline void sum_lone_row(const CsrArrays& matrix, const RowTile& tile, double own,
                                    double* y) {
  double sum = across_block<Sum>(own);
  if (threadIdx.x >= warp_size) return;
  if (tile.pieces > 1) {
    bool is_last = false;
    if (threadIdx.x == 0) {
      matrix.piece_sums[blockIdx.x] = sum;
      __threadfence();
      is_last = atomicInc(matrix.arrivals + tile.first_piece, tile.pieces - 1) == tile.pieces - 1;
      __threadfence();
    }
    if (!__any_sync(whole_warp, is_last)) return;
    sum = 0;
#pragma unroll 4
    for (int piece = threadIdx.x; piece < tile.pieces; piece += warp_size) {
      sum += __ldcg(matrix.piece_sums + tile.first_piece + piece);
    }
    sum = across_warp(sum);
  }
  if (threadIdx.x == 0) y[tile.first_row] = sum;
}

/// Each row gets as many lanes as can be spared, and a whole warp if it is far too long for them.
__device__ inline void sum_rows(const double* terms, const std::uint16_t* starts, int rows,
                                double* y) {
  const int shift = min(5, 31 - __clz(max(1, csr_threads / rows)));
  const int lanes = 1 << shift;
  const int lane = threadIdx.x % warp_size;
  const auto sum_from = [&](int begin, int end, int stride) {
    double sum = 0;
    for (int entry = begin; entry < end; entry += stride) sum += terms[staggered(entry)];
    return sum;
  };
  for (int first = (threadIdx.x - lane) >> shift; first < rows; first += csr_threads >> shift) {
    const int row = first + (lane >> shift);
    const int part = lane & (lanes - 1);
    const int begin = starts[min(row, rows)];
    const int end = starts[min(row + 1, rows)];
    const bool is_long = end - begin > 32 * lanes;
    double sum = is_long ? 0 : sum_from(begin + part, end, lanes);
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(whole_warp, sum, distance);
    }
    for (unsigned left = __ballot_sync(whole_warp, is_long && part == 0); left != 0;
         left &= left - 1) {
      const int owner = __ffs(left) - 1;
      const double whole = across_warp(sum_from(__shfl_sync(whole_warp, begin, owner) + lane,
                                                __shfl_sync(whole_warp, end, owner), warp_size));
      if (lane == owner) sum = whole;
    }
    if (row < rows && part == 0) y[row] = sum;
  }
}

static __global__ void __launch_bounds__(csr_threads)
    multiply_csr(CsrArrays matrix, const double* x, double* y) {
  constexpr int each = csr_tile / csr_threads;
  __shared__ double terms[csr_tile + csr_tile / 16];
  __shared__ std::uint16_t starts[csr_tile + 1];
  await_turn();
  const RowTile tile = matrix.tiles[blockIdx.x];
  const int count = tile.end - tile.begin;
  if (count == 0) {  // Then x may be empty too, and idle threads could not read its first element.
    for (int row = threadIdx.x; row < tile.rows; row += csr_threads) y[tile.first_row + row] = 0;
    return;
  }
  int columns[each];
  double own[each];
#pragma unroll
  for (int turn = 0; turn < each; ++turn) {
    const int entry = turn * csr_threads + threadIdx.x;
    columns[turn] = entry < count ? __ldcs(matrix.columns + tile.begin + entry) : 0;
    own[turn] = entry < count ? __ldcs(matrix.values + tile.begin + entry) : 0;
  }
  const auto start_of = [&](int row) {
    return __ldcs(matrix.starts + tile.first_row + row) - tile.begin;
  };
  const int first_start = start_of(min(threadIdx.x, tile.rows));
#pragma unroll
  for (int turn = 0; turn < each; ++turn) own[turn] *= __ldg(x + columns[turn]);

  if (tile.rows == 1) {
#pragma unroll
    for (int turn = 1; turn < each; ++turn) own[0] += own[turn];
    return sum_lone_row(matrix, tile, own[0], y);
  }
  for (int row = csr_threads + threadIdx.x; row <= tile.rows; row += csr_threads)
    starts[row] = start_of(row);
  starts[threadIdx.x] = first_start;
#pragma unroll
  for (int turn = 0; turn < each; ++turn)
    terms[staggered(turn * csr_threads + threadIdx.x)] = own[turn];
  __syncthreads();
  sum_rows(terms, starts, tile.rows, y + tile.first_row);
}

}  // namespace gapless::cuda
