// Kernels that read dense cells in their own precision, and write weights for a product.
#pragma once

#include "backends/cuda/half_pass.cuh"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/tile_product.cuh"

namespace gapless::cuda {

template <class T>
using CellTile = TileProduct<T, HalfCells::block>;

/// Reads the cells of one square, a pair at a time. Beyond the edges lie holes.
template <class T>
struct CellSquare {
  __device__ CellSquare(const DenseCells<T>& all, int size, unsigned index) : cells(all) {
    const unsigned across = round_up(cells.columns, HalfCells::block) / size;
    top = std::int64_t{index / across} * size;
    left = std::int64_t{index % across} * size;
    is_plain = top + size <= cells.rows && left + size <= cells.columns && cells.columns % 2 == 0 &&
               reinterpret_cast<std::uintptr_t>(cells.values) % sizeof(Pair<T>) == 0;
  }

  /// Calls `use(read)`, where `read(row, column)` has no branches if the square is plain. Loads
  /// behind branches would wait for one another.
  template <class Use>
  __device__ void with_reader(Use use) const {
    using Vector = std::conditional_t<sizeof(T) == 4, float2, double2>;
    if (is_plain) {
      use([&](std::int64_t row, std::int64_t column) {
        const Vector both =
            __ldcs(reinterpret_cast<const Vector*>(cells.values + row * cells.columns + column));
        return Pair<T>{both.x, both.y};
      });
    } else {
      use([&](std::int64_t row, std::int64_t column) {
        return Pair<T>{at(row, column), at(row, column + 1)};
      });
    }
  }

  [[nodiscard]] __device__ T at(std::int64_t row, std::int64_t column) const {
    return row < cells.rows && column < cells.columns ? cells.values[row * cells.columns + column]
                                                      : NAN;
  }

  const DenseCells<T>& cells;
  std::int64_t top;
  std::int64_t left;
  bool is_plain;
};

/// A block packs one tile, and a warp eight of its rows.
template <class T>
__global__ void pack_cells(DenseCells<T> cells, HalfCells packed) {
  await_turn();
  const CellSquare<T> square(cells, HalfCells::tile, blockIdx.x);
  const std::int64_t row = square.top + threadIdx.x / 4;
  const std::int64_t column = square.left + threadIdx.x % 4 * 2;
  Pair<T> pairs[8];
  square.with_reader([&](auto read) {
#pragma unroll
    for (int core = 0; core < 8; ++core) pairs[core] = read(row, column + 8 * core);
  });
  const T scale = packed.scale;
  __half2* const first = packed.at(row, column);
#pragma unroll
  for (int core = 0; core < 8; ++core) {
    first[HalfCells::step(0, 8 * core)] =
        __floats2half2_rn(scale * pairs[core].left, scale * pairs[core].right);
  }
}

template <class T>
struct Estimates {
  AlongLines<T> left;
  AlongLines<T> right;
  int depth;
};

template <class T>
constexpr int cell_tiles_at_once = sizeof(T) == 4 ? 2 : 1;

/// Starts the cells of a later block on their way to the second-level cache.
template <class T>
__device__ void prefetch_cells(const DenseCells<T>& cells) {
  constexpr int size = HalfCells::block;
  constexpr int per_line = 128 / sizeof(T);
  constexpr int blocks_ahead = 132;
  const CellSquare<T> later(cells, size, blockIdx.x + blocks_ahead);
  if (!later.is_plain) return;
  for (int index = threadIdx.x * per_line; index < size * size; index += tile_threads * per_line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(
        cells.values + (later.top + index / size) * cells.columns + later.left + index % size));
  }
}

/// This block's estimates less `share` of its values. A hole is NaN, and stays so in the product.
template <class T>
__device__ CellTile<T> estimates_less_values(const DenseCells<T>& cells,
                                             const Estimates<T>& estimates, T share) {
  const CellSquare<T> square(cells, HalfCells::block, blockIdx.x);
  CellTile<T> tile(square.top, square.left);
  square.with_reader([&](auto read) {
    tile.for_each_pair([&](int down, int right, T& first, T& second) {
      const Pair<T> values = read(tile.row() + down, tile.column() + right);
      first = -share * values.left;
      second = -share * values.right;
    });
  });
  prefetch_cells(cells);
  tile.add(estimates.left, estimates.right, 0, estimates.depth);
  return tile;
}

template <class T>
__global__ void __launch_bounds__(tile_threads, cell_tiles_at_once<T>)
    pack_residuals(DenseCells<T> cells, Estimates<T> estimates, HalfCells packed) {
  await_turn();
  CellTile<T> tile = estimates_less_values(cells, estimates, T{1});
  const T scale = -packed.scale;
  __half2* const corner = packed.at(tile.row(), tile.column());
  tile.for_each_pair([&](int down, int right, T first, T second) {
    corner[HalfCells::step(down, right)] = __floats2half2_rn(scale * first, scale * second);
  });
}

/// With `totals` a cell weighs its residual, and without, its estimate.
template <class T>
__global__ void __launch_bounds__(tile_threads, cell_tiles_at_once<T>)
    weigh_panel(DenseCells<T> cells, Estimates<T> estimates, T* panel, std::int64_t stride,
                Meeting meeting, StepTotals* totals) {
  await_turn();
  CellTile<T> tile = estimates_less_values(cells, estimates, T(totals != nullptr));
  const T sign = totals != nullptr ? -1 : 1;
  T squares = 0;
  tile.for_each_pair([&](int down, int right, T first, T second) {
    if (tile.row() + down >= cells.rows || tile.column() + right >= stride) return;
    const Pair<T> weights{isnan(first) ? 0 : sign * first, isnan(second) ? 0 : sign * second};
    pair_at(panel + (tile.row() + down) * stride + tile.column() + right) = weights;
    squares += weights.left * weights.left + weights.right * weights.right;
  });
  double total[1] = {squares};
  if (totals != nullptr && across_grid(meeting, total)) totals->squared_error += total[0];
}

}  // namespace gapless::cuda
