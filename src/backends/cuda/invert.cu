// The preconditioner, by block Gauss-Jordan elimination in double precision. One launch
// eliminates one block of places. Each thread block inverts the pivot block for itself, which
// spares a second launch, and then updates one tile from the old matrix into the new.
#include <utility>

#include "backends/cuda/low_rank.cuh"

namespace gapless::cuda {
namespace {

constexpr int tile = 32;
constexpr int own_rows = 4;  // Of a tile, for each thread.
constexpr int threads = tile * tile / own_rows;

template <class T>
struct Elimination {
  const double* from;
  double* to;
  T* inverse;  ///< Takes the place of `to` in the last round.
  int width;
  Unknowns unknowns;
  int round;

  [[nodiscard]] __device__ double read(int row, int column) const {
    // Loading in any case lets all of a thread's loads be in flight at once.
    const double stored = from[min(row, width - 1) * width + min(column, width - 1)];
    const double value = unknowns.is_free(row) && unknowns.is_free(column) ? stored : 0;
    return round == 0 && row == column ? value * (1 + damping<T>)+unknowns.ridge_at(row) : value;
  }

  __device__ void write(int row, int column, double value) const {
    if (row >= width || column >= width) return;
    if (inverse != nullptr) {
      inverse[row * width + column] = value;
    } else {
      to[row * width + column] = value;
    }
  }
};

template <class T>
__global__ void __launch_bounds__(threads) eliminate(Elimination<T> step) {
  __shared__ double pivot[2][tile][tile];
  __shared__ double beside[tile][tile];
  __shared__ double above[tile][tile];
  await_turn();
  const int j = threadIdx.x % tile;
  const auto for_own_rows = [](auto visit) {
#pragma unroll
    for (int own = 0; own < own_rows; ++own) visit(own, threadIdx.x / tile * own_rows + own);
  };
  const int across = ceil_div(step.width, tile);
  const int top = blockIdx.x / across * tile;
  const int column = blockIdx.x % across * tile + j;
  const int corner = step.round * tile;
  const bool in_pivot_columns = column - j == corner;

  double values[own_rows];
  double results[own_rows];
  for_own_rows([&](int own, int i) {
    values[own] = step.read(corner + i, corner + j);
    beside[i][j] = step.read(top + i, corner + j);
    above[i][j] = in_pivot_columns ? i == j : step.read(corner + i, column);
    results[own] = in_pivot_columns ? 0 : step.read(top + i, column);
  });

  const int places = min(tile, step.unknowns.used - corner);
  for (int k = 0; k < places; ++k) {
    auto& now = pivot[k % 2];
    for_own_rows([&](int own, int i) { now[i][j] = values[own]; });
    __syncthreads();
    const double scaled = (j == k ? 1 : now[k][j]) * (now[k][k] > 0 ? __drcp_rn(now[k][k]) : 0);
    for_own_rows([&](int own, int i) {
      values[own] = i == k ? scaled : (j == k ? 0 : values[own]) - now[i][k] * scaled;
    });
  }
  auto& inverted = pivot[places % 2];
  auto& solved = pivot[1 - places % 2];
  for_own_rows([&](int own, int i) { inverted[i][j] = std::exchange(values[own], 0); });
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < tile; ++k) {
    for_own_rows([&](int own, int i) { values[own] += inverted[i][k] * above[k][j]; });
  }
  for_own_rows([&](int own, int i) { solved[i][j] = values[own]; });
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < tile; ++k) {
    for_own_rows([&](int own, int i) { results[own] -= beside[i][k] * solved[k][j]; });
  }
  for_own_rows([&](int own, int i) {
    step.write(top + i, column, top == corner ? values[own] : results[own]);
  });
}

}  // namespace

template <class T>
void invert(Gpu& gpu, const double* gram, int width, const Unknowns& unknowns, T* inverse) {
  const std::int64_t size = std::int64_t{width} * width;
  const std::int64_t across = ceil_div(width, tile);
  const int rounds = static_cast<int>(ceil_div(unknowns.used, tile));
  double* const turns = gpu.scratch<double>(2 * size);
  const double* from = gram;
  for (int round = 0; round < rounds; ++round) {
    double* to = turns + round % 2 * size;
    gpu.launch(
        eliminate<T>, {across * across, threads},
        Elimination<T>{from, to, round + 1 == rounds ? inverse : nullptr, width, unknowns, round});
    from = to;
  }
}

template void invert(Gpu&, const double*, int, const Unknowns&, float*);
template void invert(Gpu&, const double*, int, const Unknowns&, double*);

}  // namespace gapless::cuda
