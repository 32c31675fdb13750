// Solves the normal equations of many lines, one block to a line, by the Cholesky method without
// square roots. A matrix that fits in shared memory is factorised there, and a larger one in place.
#include "backends/cuda/low_rank.cuh"

#include "backends/cuda/reduce.cuh"

namespace gapless::cuda {
namespace {

template <class T>
struct System {
  T* matrix;
  int stride;
  int size;
  T* vector;

  __device__ T& at(int row, int column) const { return matrix[row * stride + column]; }
  [[nodiscard]] __device__ T reciprocal(int place) const {
    return at(place, place) > 0 ? 1 / at(place, place) : 0;
  }

  __device__ void eliminate(int lane, int warp, int warps) const {
    for (int k = 0; k < size; ++k) {
      __syncthreads();
      const T scale = reciprocal(k);
      for (int i = k + 1 + warp; i < size; i += warps) {
        const T multiple = at(k, i) * scale;
        for (int j = i + lane; j < size; j += warp_size) at(i, j) -= multiple * at(k, j);
        if (lane == 0) vector[i] -= multiple * vector[k];
      }
    }
  }

  /// By one warp.
  __device__ void substitute_back(int lane) const {
    for (int k = size - 1; k >= 0; --k) {
      T sum = 0;
      for (int j = k + 1 + lane; j < size; j += warp_size) sum += at(k, j) * vector[j];
      sum = across_warp(sum);
      if (lane == 0) vector[k] = (vector[k] - sum) * reciprocal(k);
      __syncwarp();
    }
  }
};

template <class T>
__global__ void __launch_bounds__(1024)
    step_exactly_kernel(Descent<T> descent, T* matrices, bool fits, Meeting meeting,
                        StepTotals* totals) {
  extern __shared__ double memory[];
  await_turn();
  const Unknowns& unknowns = descent.unknowns;
  const int size = unknowns.used;
  const int width = descent.own.width;
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  const int warps = blockDim.x / warp_size;
  T* const vector = reinterpret_cast<T*>(memory);
  double gain[1] = {};
  for (std::int64_t line = blockIdx.x; line < descent.own.count; line += gridDim.x) {
    T* given = matrices + line * size * width;
    const System<T> system{fits ? vector + size : given, fits ? size : width, size, vector};
    __syncthreads();
    for (int i = warp; i < size; i += warps) {
      for (int j = i + lane; j < size; j += warp_size) {
        const T value = unknowns.is_free(i) ? given[i * width + j] : 0;
        system.at(i, j) = i == j ? value * (1 + damping<T>)+unknowns.ridge_at(i) : value;
      }
      if (lane == 0) vector[i] = descent.gradient[line][i];
    }
    system.eliminate(lane, warp, warps);
    if (warp > 0) continue;
    system.substitute_back(lane);
    for (int place = lane; place < size; place += warp_size) {
      descent.own[line][place] += descent.relaxation * vector[place];
      gain[0] += double{vector[place]} * descent.gradient[line][place];
    }
  }
  if (across_grid(meeting, gain)) totals->gain += gain[0];
}

}  // namespace

template <class T>
void step_exactly(Gpu& gpu, const Descent<T>& descent, T* matrices, StepTotals* totals) {
  constexpr std::size_t kept_for_sums = 1024;
  const std::size_t size = descent.unknowns.used;
  const bool fits = (size + 1) * size * sizeof(T) + kept_for_sums <= gpu.most_shared_bytes();
  const int threads = size <= 16 ? 64 : size <= 64 ? 256 : 1024;
  Grid grid = gpu.striding(descent.own.count * threads, threads);
  grid.shared_bytes = (fits ? size + 1 : 1) * size * sizeof(T);
  gpu.launch(step_exactly_kernel<T>, grid, descent, matrices, fits, gpu.meeting(grid.blocks),
             totals);
}

template void step_exactly(Gpu&, const Descent<float>&, float*, StepTotals*);
template void step_exactly(Gpu&, const Descent<double>&, double*, StepTotals*);

}  // namespace gapless::cuda
