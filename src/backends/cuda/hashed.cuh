#pragma once

#include <memory>

#include "backends/cuda/gpu.cuh"
#include "kernels/hashed.hpp"

namespace gapless::cuda {

std::unique_ptr<HashedKernels> make_hashed(Gpu& gpu);

/// The two ways of `HashedKernels::descend`, each with one block to a part. The first is for a
/// batch of 1 and lines that fit shared memory; the second takes anything.
void descend_staged(Gpu& gpu, const Epoch& epoch);
void descend_in_two_phases(Gpu& gpu, const Epoch& epoch);

/// Neighbouring threads share a line, four places each. Beyond a warp's reach they take turns.
constexpr int lanes_for(int width) {
  return SampleTile::floats / SampleTile::most_lines(width) / 4;
}

__device__ inline float4& quad_at(float* line, int quad) {
  return reinterpret_cast<float4*>(line)[quad];
}

__device__ inline float4 quad_or_zero(const Epoch& epoch, std::int32_t line, int quad) {
  return 4 * quad < epoch.lines.rank ? quad_at(epoch.line(line), quad) : float4{};
}

__device__ inline float dot(float4 left, float4 right) {
  return (left.x * right.x + left.y * right.y) + (left.z * right.z + left.w * right.w);
}

/// Only the last operation waits for `length`.
__device__ inline float4 mix(float kept, float4 own, float length, float4 other) {
  return {fmaf(length, other.x, kept * own.x), fmaf(length, other.y, kept * own.y),
          fmaf(length, other.z, kept * own.z), fmaf(length, other.w, kept * own.w)};
}

/// The sum over the threads that share a line. The whole warp calls it.
template <int Lanes>
__device__ float across_lanes(float value) {
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(whole_warp, value, distance);
  }
  return value;
}

/// Calls `use` with the lanes for `width` as a constant.
template <int Lanes = 4, class Use>
void with_lanes(int width, Use use) {
  if constexpr (Lanes < warp_size) {
    if (lanes_for(width) > Lanes) return with_lanes<2 * Lanes>(width, use);
  }
  use(std::integral_constant<int, Lanes>{});
}

}  // namespace gapless::cuda
