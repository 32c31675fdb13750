// Passes over sparse cells. A block takes a line, and a warp takes 32 of its cells at a time:
// first each lane finds the weight of one cell, then the lanes share out the places of the sum.
#include "backends/cuda/shard.cuh"

namespace gapless::cuda {
namespace {

template <class T>
struct GatheredVectors {
  struct Operand {
    static constexpr bool depth_is_contiguous = false;
    const std::int32_t* indices;
    std::int64_t depth;
    Lines<T> other;

    [[nodiscard]] __device__ const T* address(std::int64_t place, std::int64_t entry) const {
      return place < other.width ? other[indices[entry]] + place : nullptr;
    }
  };

  CompressedLines<T> lines;
  Lines<T> other;

  [[nodiscard]] __device__ Operand of(std::int64_t line) const {
    return {lines.indices + lines.starts[line], lines.starts[line + 1] - lines.starts[line], other};
  }
};

template <class T>
__device__ T dot(const T* left, const T* right, int used) {
  struct alignas(16) Run {
    T values[16 / sizeof(T)];
  };
  T sum = 0;
  for (int run = 0; run * std::size(Run{}.values) < used; ++run) {
    const Run from_left = reinterpret_cast<const Run*>(left)[run];
    const Run from_right = reinterpret_cast<const Run*>(right)[run];
    for (int place = 0; place < std::size(from_left.values); ++place) {
      sum += from_left.values[place] * from_right.values[place];
    }
  }
  return sum;
}

/// With `totals` a cell weighs its residual, and without, its estimate.
template <class T>
__global__ void __launch_bounds__(256)
    add_weighted(CompressedLines<T> lines, Pass<T> pass, Lines<T> own, Lines<T> sums,
                 Meeting meeting, StepTotals* totals) {
  extern __shared__ double memory[];
  await_turn();
  const int lane = threadIdx.x % warp_size;
  const Lines<T> of_warp{reinterpret_cast<T*>(memory), blockDim.x / warp_size, sums.width};
  T* const sum = of_warp[threadIdx.x / warp_size];
  double squares[1] = {};
  for (std::int64_t line = blockIdx.x; line < lines.count; line += gridDim.x) {
    for (int place = lane; place < pass.used; place += warp_size) sum[place] = 0;
    const std::int64_t end = lines.starts[line + 1];
    for (auto entry = lines.starts[line] + threadIdx.x; entry - lane < end; entry += blockDim.x) {
      int index = 0;
      T weight = 0;
      if (entry < end) {
        index = lines.indices[entry];
        if (own.data != nullptr) weight = dot(own[line], pass.other[index], pass.used);
        if (totals != nullptr) weight = lines.values[entry] - weight;
        squares[0] += weight * weight;
      }
      const int cells = min(std::int64_t{warp_size}, end - (entry - lane));
      for (int place = lane; place - lane < pass.used; place += warp_size) {
        T part = 0;
#pragma unroll 8
        for (int cell = 0; cell < cells; ++cell) {
          const T* other = pass.other[__shfl_sync(whole_warp, index, cell)];
          part += __shfl_sync(whole_warp, weight, cell) * (place < pass.used ? other[place] : 0);
        }
        if (place < pass.used) sum[place] += part;
      }
    }
    __syncthreads();
    for (int place = threadIdx.x; place < pass.used; place += blockDim.x) {
      T total = sums[line][place];
      for (int warp = 0; warp < of_warp.count; ++warp) total += of_warp[warp][place];
      sums[line][place] = total;
    }
    __syncthreads();
  }
  if (totals != nullptr && across_grid(meeting, squares)) totals->squared_error += squares[0];
}

template <class T>
class SparseShard final : public ShardKernels<T> {
 public:
  SparseShard(Gpu& gpu, const SparseCells<T>& cells) : gpu_(gpu), cells_(cells) {}

  void add_survey(Survey* survey) override {
    add_survey_of(gpu_, cells_.by_row.values, cells_.known, survey);
  }

  void add_gradient(const Pass<T>& pass, Lines<T> own, Lines<T> gradient,
                    StepTotals* totals) override {
    run(pass, own, gradient, totals);
  }

  void add_curvature(const Pass<T>& pass, Lines<T> direction, Lines<T> product) override {
    run(pass, direction, product, nullptr);
  }

  void add_normal_matrices(const Pass<T>& pass, std::int64_t first, std::int64_t count,
                           T* matrices) override {
    add_normal_matrices_of(gpu_, GatheredVectors<T>{cells_.along(pass.side), pass.other}, pass,
                           first, count, matrices);
  }

 private:
  void run(const Pass<T>& pass, Lines<T> own, Lines<T> sums, StepTotals* totals) {
    const CompressedLines<T>& lines = cells_.along(pass.side);
    const std::size_t warp_bytes = sums.width * sizeof(T);
    const std::int64_t most_warps = std::clamp<std::int64_t>((32 << 10) / warp_bytes, 1, 8);
    const std::int64_t usual_length =
        ceil_div(cells_.known, std::max<std::int64_t>(1, lines.count));
    const int warps =
        std::clamp<std::int64_t>(ceil_div(usual_length, 2 * warp_size), 1, most_warps);
    Grid grid = gpu_.striding(lines.count * warps * warp_size, warps * warp_size);
    grid.shared_bytes = warps * warp_bytes;
    gpu_.launch(add_weighted<T>, grid, lines, pass, own, sums, gpu_.meeting(grid.blocks), totals);
  }

  Gpu& gpu_;
  SparseCells<T> cells_;
};

}  // namespace

template <class T>
std::unique_ptr<ShardKernels<T>> open_shard(Gpu& gpu, const SparseCells<T>& cells) {
  return std::make_unique<SparseShard<T>>(gpu, cells);
}

template std::unique_ptr<ShardKernels<float>> open_shard(Gpu&, const SparseCells<float>&);
template std::unique_ptr<ShardKernels<double>> open_shard(Gpu&, const SparseCells<double>&);

}  // namespace gapless::cuda
