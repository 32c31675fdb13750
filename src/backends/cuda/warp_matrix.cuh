// A small symmetric system that lives in one warp's registers, in tiles of 16 by 16 as the tensor
// cores hold them. Lane 4 g + t has the rows g and g + 8 of a tile, and of those the columns 2 t,
// 2 t + 1, 2 t + 8 and 2 t + 9. Of a vector it has the places g, g + 8, g + 16 and so on.
#pragma once

#include <cuda_fp16.h>

#include "backends/cuda/find_line.cuh"

namespace gapless::cuda {

__device__ inline unsigned halves(float low, float high) {
  const __half2 pair = __floats2half2_rn(low, high);
  return *reinterpret_cast<const unsigned*>(&pair);
}

/// Of an 8 by 8 core of halves.
__device__ inline unsigned transposed_core(unsigned core) {
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(core));
  return core;
}

/// c (16 by 8) += a (16 by 16) b (16 by 8)
__device__ inline void mma_halves(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

template <int Count>
__device__ float dot_across_warp(const float (&left)[Count], const float (&right)[Count]) {
  float sum = 0;
#pragma unroll
  for (int at = 0; at < Count; ++at) sum += left[at] * right[at];
#pragma unroll
  for (int distance = 4; distance < warp_size; distance *= 2) {
    sum += __shfl_xor_sync(whole_warp, sum, distance);
  }
  return sum;
}

/// Sums for the tiles on and above the diagonal, each as its left and right half.
template <int Tiles>
struct UpperTiles {
  float sums[Tiles * (Tiles + 1) / 2][2][4] = {};

  __device__ auto& tile(int down, int across) { return sums[across * (across + 1) / 2 + down]; }

  [[nodiscard]] __device__ float diagonal(int at) {
    const int row = lane_of_warp() / 4;
    const float (&half)[4] = tile(at / 2, at / 2)[at % 2];
    return __shfl_sync(whole_warp, row % 2 == 0 ? half[at % 2 * 2] : half[at % 2 * 2 + 1],
                       4 * row + row / 2);
  }
};

/// The whole matrix in half precision, with its rows and columns scaled.
template <int Tiles>
class HalfMatrix {
 public:
  using Vector = float[2 * Tiles];

  __device__ HalfMatrix(UpperTiles<Tiles>& upper, const Vector& scales) {
#pragma unroll
    for (int across = 0; across < Tiles; ++across) {
#pragma unroll
      for (int side = 0; side < 2; ++side) {
        const float even =
            __shfl_sync(whole_warp, scales[2 * across + side], lane_of_warp() % 4 * 8);
        const float odd =
            __shfl_sync(whole_warp, scales[2 * across + side], lane_of_warp() % 4 * 8 + 4);
#pragma unroll
        for (int at = 0; at < 2 * across + 2; ++at) {
          const int down = at / 2;
          const float (&sums)[4] = upper.tile(down, across)[side];
          const unsigned core =
              halves(sums[at % 2 * 2] * scales[at] * even, sums[at % 2 * 2 + 1] * scales[at] * odd);
          tiles_[down][across][2 * side + at % 2] = core;
          if (down < across) tiles_[across][down][at % 2 * 2 + side] = transposed_core(core);
        }
      }
    }
  }

  /// Solves (this + diagonal) solution = target roughly, by conjugate gradients. The target has
  /// length 1 and is used up. Returns target' solution.
  __device__ float solve(const Vector& diagonal, Vector& target, Vector& solution) const {
    constexpr int most_iterations = 24;
    Vector direction;
    Vector product;
#pragma unroll
    for (int at = 0; at < 2 * Tiles; ++at) direction[at] = target[at];
    float left = 1;
    float gain = 0;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      multiply(diagonal, direction, product);
      const float curvature = dot_across_warp(direction, product);
      if (!(curvature > 0)) break;
      const float length = left / curvature;
#pragma unroll
      for (int at = 0; at < 2 * Tiles; ++at) {
        solution[at] += length * direction[at];
        target[at] -= length * product[at];
      }
      gain += length * left;
      const float next = dot_across_warp(target, target);
      if (next < 1e-5F || length * next < 3e-4F * gain) break;
#pragma unroll
      for (int at = 0; at < 2 * Tiles; ++at)
        direction[at] = target[at] + next / left * direction[at];
      left = next;
    }
    return gain;
  }

 private:
  /// Rounds `vector` to the one that was multiplied.
  __device__ void multiply(const Vector& diagonal, Vector& vector, Vector& product) const {
    unsigned columns[2 * Tiles];
#pragma unroll
    for (int at = 0; at < 2 * Tiles; ++at) {
      vector[at] = __half2float(__float2half(vector[at]));
      columns[at] = transposed_core(halves(vector[at], vector[at]));
    }
#pragma unroll
    for (int down = 0; down < Tiles; ++down) {
      float sums[4] = {};
#pragma unroll
      for (int across = 0; across < Tiles; ++across) {
        mma_halves(sums, tiles_[down][across], columns[2 * across], columns[2 * across + 1]);
      }
      product[2 * down] = sums[0] + diagonal[2 * down] * vector[2 * down];
      product[2 * down + 1] = sums[2] + diagonal[2 * down + 1] * vector[2 * down + 1];
    }
  }

  unsigned tiles_[Tiles][Tiles][4];
};

}  // namespace gapless::cuda
