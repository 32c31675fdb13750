// Masking of dense cells. As a plain step it is bound by the loads of vectors and weights. Tensor
// cores share those across a warp, which leaves only the cells' own trip through memory.
#include "backends/cuda/arrays.cuh"
#include "backends/cuda/mma.cuh"

namespace gapless::cuda {
namespace {

// A warp's tile is some products side by side, each of 16 x 8 cells and 8 vectors at a time.
constexpr int tile_rows = 16;
constexpr int products = 8;
constexpr int tile_columns = 8 * products;
constexpr int block_warps = 4;
constexpr int tiles_per_warp = 4;

/// `IsPaired` promises that the tile lies within the cells, and that pairs of them are aligned.
template <bool IsPaired, class T>
__device__ void mask_tile(const steps::MaskStrips<T>& step, std::int64_t top, std::int64_t left) {
  const steps::Mixture& mixture = step.mixture;
  const int group = threadIdx.x % warp_size / 4;
  const int member = threadIdx.x % 4;
  const auto has_row = [&](std::int64_t row) { return IsPaired || row < step.rows; };
  const auto has_column = [&](std::int64_t column) { return IsPaired || column < mixture.columns; };
  double sums[products][4];
  // Calls `use` with the sums of each pair of this thread's cells, and with their place.
  const auto for_pairs = [&](auto use) {
#pragma unroll
    for (int pair = 0; pair < 2 * products; ++pair) {
      const std::int64_t row = top + pair / products * 8 + group;
      const std::int64_t column = left + pair % products * 8 + 2 * member;
      double* own = sums[pair % products] + pair / products * 2;
      use(own, step.cells + row * mixture.columns + column, row, column);
    }
  };

  for_pairs([&](double* own, T* cells, std::int64_t row, std::int64_t column) {
    if constexpr (IsPaired) {
      const Pair<T> pair = pair_at(cells);
      own[0] = mixture.gains[column] * pair.left;
      own[1] = mixture.gains[column + 1] * pair.right;
    } else {
      own[0] = has_row(row) && has_column(column) ? mixture.gains[column] * cells[0] : 0;
      own[1] = has_row(row) && has_column(column + 1) ? mixture.gains[column + 1] * cells[1] : 0;
    }
  });
  for (int first = 0; first < mixture.count; first += 8) {
    TensorInput<double> vectors[4];
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      const std::int64_t row = top + part % 2 * 8 + group;
      const int vector = first + part / 2 * 4 + member;
      const bool exists = has_row(row) && vector < mixture.count;
      vectors[part].set(exists ? mixture.vectors[mixture.place_of(row, vector)] : 0);
    }
#pragma unroll
    for (int product = 0; product < products; ++product) {
      TensorInput<double> weights[2];
#pragma unroll
      for (int part = 0; part < 2; ++part) {
        const std::int64_t column = left + product * 8 + group;
        const int vector = first + part * 4 + member;
        const bool exists = has_column(column) && vector < mixture.count;
        weights[part].set(exists ? mixture.weights[vector * mixture.columns + column] : 0);
      }
      mma(sums[product], vectors, weights);
    }
  }
  for_pairs([&](const double* own, T* cells, std::int64_t row, std::int64_t column) {
    if constexpr (IsPaired) {
      pair_at(cells) = {static_cast<T>(own[0]), static_cast<T>(own[1])};
    } else if (has_row(row)) {
      if (has_column(column)) cells[0] = static_cast<T>(own[0]);
      if (has_column(column + 1)) cells[1] = static_cast<T>(own[1]);
    }
  });
}

/// A warp takes every `downs`-th tile of one range of columns, whose weights so stay cached.
template <class T>
__global__ void __launch_bounds__(block_warps* warp_size, 4)
    mask_tiles(steps::MaskStrips<T> step, unsigned across, std::int64_t downs) {
  await_turn();
  const std::int64_t columns = step.mixture.columns;
  const std::int64_t left =
      (std::int64_t{blockIdx.x % across} * block_warps + threadIdx.x / warp_size) * tile_columns;
  if (left >= columns) return;
  const bool has_pairs = columns % 2 == 0 && left + tile_columns <= columns &&
                         reinterpret_cast<std::uintptr_t>(step.cells) % sizeof(Pair<T>) == 0;
  for (std::int64_t down = blockIdx.x / across; down * tile_rows < step.rows; down += downs) {
    if (has_pairs && (down + 1) * tile_rows <= step.rows) {
      mask_tile<true>(step, down * tile_rows, left);
    } else {
      mask_tile<false>(step, down * tile_rows, left);
    }
  }
}

}  // namespace

template <class T>
void mask_strips(Gpu& gpu, const steps::MaskStrips<T>& step) {
  const std::int64_t across = ceil_div(step.mixture.columns, block_warps * tile_columns);
  const std::int64_t downs = ceil_div(step.rows, tiles_per_warp * tile_rows);
  gpu.launch(mask_tiles<T>, {across * downs, block_warps * warp_size}, step,
             static_cast<unsigned>(across), downs);
}

template void mask_strips(Gpu&, const steps::MaskStrips<float>&);
template void mask_strips(Gpu&, const steps::MaskStrips<double>&);

}  // namespace gapless::cuda
