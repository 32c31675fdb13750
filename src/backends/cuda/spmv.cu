// A matrix is read once, with loads that leave the caches to x.
#include "backends/cuda/spmv.cuh"

#include "backends/cuda/spmv_csr.cuh"

namespace gapless::cuda {
namespace {

constexpr int block_threads = 256;
constexpr int block_warps = block_threads / warp_size;
constexpr int in_flight = 4;  ///< The entries that a thread loads before it uses one.

template <class Step>
__global__ void convert_tile(Step step) {
  await_turn();
  const RowTile tile = step.from.tiles[blockIdx.x];
  for (int at = threadIdx.x; at < tile.end - tile.begin; at += blockDim.x) {
    int row = tile.first_row;
    for (int left = tile.rows; left > 1; left -= left / 2) {
      if (step.from.starts[row + left / 2] <= tile.begin + at) row += left / 2;
    }
    step(row, tile.begin + at);
  }
}

__device__ int column_at(const EllArrays& matrix, std::int64_t /*row*/, int /*place*/,
                         std::int64_t slot) {
  return __ldcs(matrix.columns + slot);
}

/// Outside the matrix the value is zero, so any column will do.
__device__ int column_at(const DiaArrays& matrix, std::int64_t row, int place,
                         std::int64_t /*slot*/) {
  return min(static_cast<unsigned>(row + __ldg(matrix.offsets + place)), matrix.columns - 1U);
}

/// A lane to a row. Where rows are too few to fill the GPU, 2^`shift` warps share each slice.
template <class Matrix>
__global__ void __launch_bounds__(block_threads)
    multiply_padded(Matrix matrix, int shift, const double* x, double* y) {
  __shared__ double shares[block_threads];
  await_turn();
  const int ways = 1 << shift;
  const int way = threadIdx.x / warp_size % ways;
  const int lane = threadIdx.x % warp_size;
  const std::int64_t first_row = (thread_in_grid() / warp_size >> shift) * warp_size;
  const std::int64_t row = first_row + lane;
  const int width = first_row < matrix.rows ? matrix.width : 0;
  double sum = 0;
  for (int first = way * in_flight; first < width; first += ways * in_flight) {
    int columns[in_flight];
    double values[in_flight];
#pragma unroll
    for (int turn = 0; turn < in_flight; ++turn) {
      const int place = first + turn;
      const std::int64_t slot = first_row * width + std::int64_t{place} * warp_size + lane;
      columns[turn] = place < width ? column_at(matrix, row, place, slot) : 0;
      values[turn] = place < width ? __ldcs(matrix.values + slot) : 0;
    }
#pragma unroll
    for (int turn = 0; turn < in_flight; ++turn) sum += values[turn] * __ldg(x + columns[turn]);
  }
  if (ways > 1) {
    shares[threadIdx.x] = sum;
    __syncthreads();
    if (way > 0) return;
    for (int other = 1; other < ways; ++other) sum += shares[threadIdx.x + other * warp_size];
  }
  if (row < matrix.rows) y[row] = sum;
}

/// A warp scans its entries 32 at a time, and carries the sum of a row that goes on.
__global__ void __launch_bounds__(block_threads)
    add_coo(CooArrays matrix, const double* x, double* y) {
  await_turn();
  const int lane = threadIdx.x % warp_size;
  const std::int64_t first = (thread_in_grid() - lane) * in_flight + lane;
  int rows[in_flight];
  int columns[in_flight];
  double terms[in_flight];
#pragma unroll
  for (int turn = 0; turn < in_flight; ++turn) {
    const std::int64_t entry = first + turn * warp_size;
    rows[turn] = entry < matrix.count ? __ldcs(matrix.rows + entry) : -1;
    columns[turn] = entry < matrix.count ? __ldcs(matrix.columns + entry) : 0;
    terms[turn] = entry < matrix.count ? __ldcs(matrix.values + entry) : 0;
  }
#pragma unroll
  for (int turn = 0; turn < in_flight; ++turn) terms[turn] *= __ldg(x + columns[turn]);

  double carried = 0;
#pragma unroll
  for (int turn = 0; turn < in_flight; ++turn) {
    const int row = rows[turn];
    const int following = turn + 1 < in_flight ? rows[(turn + 1) % in_flight] : -1;
    const int next = __shfl_sync(whole_warp, lane == 0 ? following : row, lane + 1);
    const unsigned ends = __ballot_sync(whole_warp, next != row);
    const int before = lane - (warp_size - __clz(ends & ((1U << lane) - 1)));  // In the same row.
    double sum = terms[turn] + (lane == 0 ? carried : 0);
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const double other = __shfl_up_sync(whole_warp, sum, distance);
      if (distance <= before) sum += other;
    }
    if (next != row && row >= 0) atomicAdd(y + row, sum);
    carried = __shfl_sync(whole_warp, next == row ? sum : 0, warp_size - 1);
  }
}

class GpuProducts final : public ProductKernels {
 public:
  explicit GpuProducts(Gpu& gpu) : gpu_(gpu) {}

  [[nodiscard]] ProductGrain grain() const override { return {csr_tile, warp_size}; }

  void clear(void* memory, std::int64_t bytes) override {
    const std::int64_t odd = bytes % sizeof(uint4);  // Whole words are cleared far faster.
    gpu_.zero(memory, bytes - odd);
    gpu_.zero(static_cast<char*>(memory) + bytes - odd, odd);
  }

  void convert(const SplitStep& step) override { for_entries(step); }
  void convert(const MarkDiagonalStep& step) override { for_entries(step); }
  void convert(const PlaceOnDiagonalStep& step) override { for_entries(step); }

  void multiply(const CsrArrays& matrix, const double* x, double* y) override {
    gpu_.launch(multiply_csr, {matrix.tile_count, csr_threads}, matrix, x, y);
  }

  void multiply(const EllArrays& matrix, const double* x, double* y) override {
    for_slices(matrix, x, y);
  }
  void multiply(const DiaArrays& matrix, const double* x, double* y) override {
    for_slices(matrix, x, y);
  }

  void add_product(const CooArrays& matrix, const double* x, double* y) override {
    gpu_.launch(add_coo, {ceil_div(matrix.count, block_threads * in_flight), block_threads}, matrix,
                x, y);
  }

 private:
  template <class Step>
  void for_entries(const Step& step) {
    gpu_.launch(convert_tile<Step>, {step.from.tile_count, block_threads}, step);
  }

  template <class Matrix>
  void for_slices(const Matrix& matrix, const double* x, double* y) {
    const std::int64_t slices = ceil_div(matrix.rows, warp_size);
    const std::int64_t enough_warps = 128 * gpu_.multiprocessors();
    int shift = 0;
    while (1 << shift < block_warps && slices << shift < enough_warps &&
           2 * in_flight << shift < matrix.width)
      ++shift;
    gpu_.launch(multiply_padded<Matrix>, {ceil_div(slices << shift, block_warps), block_threads},
                matrix, shift, x, y);
  }

  Gpu& gpu_;
};

}  // namespace

std::unique_ptr<ProductKernels> make_products(Gpu& gpu) {
  return std::make_unique<GpuProducts>(gpu);
}

}  // namespace gapless::cuda
