// Reductions that combine their terms in a fixed order, so that every run gives the same bytes.
#pragma once

#include "backends/cuda/gpu.cuh"

namespace gapless::cuda {

struct Sum {
  template <class T>
  __device__ T operator()(T left, T right) const {
    return left + right;
  }
};

/// Of values that are not negative.
struct Largest {
  template <class T>
  __device__ T operator()(T left, T right) const {
    return max(left, right);
  }
};

/// Every lane gets the result.
template <class Combine = Sum, class T>
__device__ T across_warp(T value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = Combine{}(value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
}

template <class Combine>
__device__ double across_block(double value) {
  __shared__ double of_warp[warp_size];
  const int lane = threadIdx.x % warp_size;
  value = across_warp<Combine>(value);
  __syncthreads();
  if (lane == 0) of_warp[threadIdx.x / warp_size] = value;
  __syncthreads();
  return across_warp<Combine>(lane < blockDim.x / warp_size ? of_warp[lane] : 0);
}

/// Every thread of the grid calls this once. It returns true in just one, which then holds the
/// results: the first thread of the block that arrives last.
template <class Combine = Sum, int Count>
__device__ bool across_grid(const Meeting& meeting, double (&values)[Count]) {
  __shared__ bool is_last;
  for (int index = 0; index < Count; ++index) {
    const double part = across_block<Combine>(values[index]);
    if (threadIdx.x == 0) meeting.parts[blockIdx.x * Count + index] = part;
  }
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(meeting.arrivals, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return false;
  for (int index = 0; index < Count; ++index) {
    double value = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x) {
      value = Combine{}(value, __ldcg(meeting.parts + block * Count + index));
    }
    values[index] = across_block<Combine>(value);
  }
  return threadIdx.x == 0;
}

}  // namespace gapless::cuda
