#include "backends/cuda/pursuit.cuh"

#include "backends/cuda/reduce.cuh"

namespace gapless::cuda {
namespace {

__global__ void count_magnitudes_kernel(StridedCells cells, std::uint64_t* counts) {
  __shared__ unsigned own[Magnitudes::bins];
  await_turn();
  for (int bin = threadIdx.x; bin < Magnitudes::bins; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  const std::int64_t size = cells.rows * cells.columns;
  for (auto index = thread_in_grid(); index < size; index += threads_in_grid()) {
    atomicAdd(own + Magnitudes::bin_of(cells(index / cells.columns, index % cells.columns)), 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < Magnitudes::bins; bin += blockDim.x) {
    if (own[bin] > 0) atomicAdd(reinterpret_cast<unsigned long long*>(counts + bin), own[bin]);
  }
}

// Eight rows by 32 columns to a block, which reads whole sectors in either order of storage.
__global__ void advance_kernel(PursuitStep step, Meeting meeting, StepSquares<double>* totals) {
  await_turn();
  const int warps = blockDim.x / warp_size;
  const std::int64_t across = ceil_div(step.cells.columns, warp_size);
  const std::int64_t tiles = ceil_div(step.state.rows, warps) * across;
  StepSquares<float> sums;
  for (std::int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    const std::int64_t row = tile / across * warps + threadIdx.x / warp_size;
    const std::int64_t column = tile % across * warp_size + threadIdx.x % warp_size;
    if (row >= step.state.rows || column >= step.cells.columns) continue;
    sums += step.take(row * step.state.columns + column, step.cell(row, column));
  }
  double all[3] = {sums.primal, sums.dual, sums.multipliers};
  if (across_grid(meeting, all)) *totals += StepSquares<double>{all[0], all[1], all[2]};
}

class GpuPursuit final : public PursuitKernels {
 public:
  explicit GpuPursuit(Gpu& gpu) : gpu_(gpu) {}

  void count_magnitudes(const StridedCells& cells, std::uint64_t* counts) override {
    gpu_.launch(count_magnitudes_kernel, gpu_.striding(cells.rows * cells.columns),
                cells.row_stride < cells.column_stride ? cells.transposed() : cells, counts);
  }

  void advance(const PursuitStep& step, StepSquares<double>* totals) override {
    const Grid grid = gpu_.striding(step.state.size());
    gpu_.launch(advance_kernel, grid, step, gpu_.meeting(2 * grid.blocks), totals);
  }

 private:
  Gpu& gpu_;
};

}  // namespace

std::unique_ptr<PursuitKernels> make_pursuit(Gpu& gpu) {
  return std::make_unique<GpuPursuit>(gpu);
}

}  // namespace gapless::cuda
