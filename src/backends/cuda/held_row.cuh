// The steps of stochastic descent that half a warp takes along a row; see sgd.cu.
#pragma once

#include "backends/cuda/line_walk.cuh"
#include "backends/cuda/team.cuh"
#include "kernels/sgd.hpp"

namespace gapless::cuda {

template <class T>
using Fixed = std::conditional_t<std::is_same_v<T, float>, int, long long>;

__device__ inline void add_fixed(int* sum, float number) {
  atomicAdd(sum, __float2int_rn(number));
}

__device__ inline void add_fixed(long long* sum, double number) {
  atomicAdd(reinterpret_cast<unsigned long long*>(sum), __double2ll_rn(number));
}

/// The columns, and after them a slot for each heavy row.
template <class T>
struct SharedLines {
  Lines<Fixed<T>> sums;
  int* loads;
  Pair<float>* notes;  ///< Of each column: its squared size, and the share of cells it follows.
  const std::int64_t* column_starts;
  const std::int32_t* slot_rows;  ///< One more than the row, or 0 for none.
  T sum_scale;
  float load_scale;
};

template <class T>
struct SgdWork {
  CompressedLines<T> rows;
  Rounds rounds;
  const std::int32_t* first_rows;  ///< Of each chunk.
  SgdEpoch<T> epoch;
  SharedLines<T> shared;
  WarpTotals* totals;
};

/// Sums two numbers across a team for little more than the price of one.
template <class T>
__device__ void sum_both(T& first, T& second) {
  constexpr int half = team_size / 2;
  const bool is_low = (threadIdx.x & half) == 0;
  T own = (is_low ? first : second) + __shfl_xor_sync(whole_warp, is_low ? second : first, half);
  for (int distance = half / 2; distance > 0; distance /= 2)
    own += __shfl_xor_sync(whole_warp, own, distance);
  const T opposite = __shfl_xor_sync(whole_warp, own, half);
  first = is_low ? own : opposite;
  second = is_low ? opposite : own;
}

template <class T>
struct alignas(16) StagedCell {
  int column;
  int is_followed;
  T value;
  float column_size;
};

/// The row that a team is on. A lane holds every 16th place. Up to `most_exact_runs` the width is
/// just that of the runs, which spares a test at every place.
template <class T, int Runs>
class HeldRow {
 public:
  static constexpr int most_exact_runs = 5;

  __device__ HeldRow(const SgdWork<T>& work, std::int64_t row) : work_(work), row_(row) { take(); }

  [[nodiscard]] __device__ std::int64_t end() const { return work_.rows.starts[row_ + 1]; }

  /// `cells` is how many of this row's were visited.
  __device__ void pass_on(int cells) {
    keep(cells);
    const std::int64_t entry = end();
    while (end() == entry) ++row_;
    take();
  }

  __device__ void fetch(int column, T (&y)[Runs]) const {
    const T* stored = work_.epoch.right.data + std::int64_t{column} * width() + lane();
    for_runs([&](int run) { y[run] = stored[run * team_size]; });
  }

  /// Returns the squared residual. Every lane of the warp calls it.
  __device__ T descend(const StagedCell<T>& cell, const T (&y)[Runs], bool is_real) {
    T estimate = 0;
    T x_size = 0;
    for_runs([&](int run) {
      estimate += x_[run] * y[run];
      x_size += x_[run] * x_[run];
    });
    sum_both(estimate, x_size);
    const T residual = is_real ? cell.value - estimate : 0;
    const float rate =
        is_real ? fminf(rate_, __fdividef(1, x_size + cell.column_size + abs(residual))) : 0;
    const T weight = rate * residual;
    if (cell.is_followed != 0) {
      add_move(cell.column, rate * x_size, [&](int run) { return weight * x_[run]; });
    }
    for_runs([&](int run) {
      if (run != constant_run_) x_[run] += weight * y[run];
    });
    load_ += rate * cell.column_size;
    return residual * residual;
  }

  __device__ void keep(int cells) const {
    const std::int64_t first = work_.rows.starts[row_] - work_.rows.first_entry;
    const std::int64_t last = end() - work_.rows.first_entry;
    T* stored = work_.epoch.left[row_] + lane();
    if (work_.rounds.is_heavy(first, last)) {
      add_move(work_.epoch.right.count + work_.rounds.slot_of(first),
               fminf(load_, Rounds::largest_load),
               [&](int run) { return x_[run] - stored[run * team_size]; });
    } else {
      const Unknowns& unknowns = work_.epoch.of_left;
      const float share = __fdividef(rate_ * cells, last - first);
      const float of_factors = share * static_cast<float>(unknowns.ridge);
      const float of_offsets = share * static_cast<float>(unknowns.offset_ridge);
      for_runs([&](int run) {
        const float shrink = run * team_size + lane() < unknowns.rank ? of_factors : of_offsets;
        if (run != constant_run_)
          stored[run * team_size] = x_[run] - __fdividef(shrink, 1 + shrink) * x_[run];
      });
    }
  }

 private:
  static __device__ int lane() { return static_cast<int>(threadIdx.x % team_size); }

  [[nodiscard]] __device__ int width() const {
    return Runs <= most_exact_runs ? Runs * team_size : work_.epoch.left.width;
  }

  template <class Visit>
  __device__ void for_runs(Visit visit) const {
#pragma unroll
    for (int run = 0; run < Runs; ++run) {
      if (run * team_size < width()) visit(run);
    }
  }

  __device__ void take() {
    for_runs([&](int run) { x_[run] = work_.epoch.left[row_][run * team_size + lane()]; });
    load_ = 0;
  }

  template <class Move>
  __device__ void add_move(std::int64_t slot, float load, Move move) const {
    const SharedLines<T>& shared = work_.shared;
    Fixed<T>* sums = shared.sums.data + slot * width() + lane();
    for_runs([&](int run) { add_fixed(sums + run * team_size, shared.sum_scale * move(run)); });
    if (lane() == 0) add_fixed(shared.loads + slot, shared.load_scale * load);
  }

  const SgdWork<T>& work_;
  std::int64_t row_;
  float rate_ = static_cast<float>(work_.epoch.rate);
  int constant_run_ = work_.epoch.of_left.constant % team_size == lane()
                          ? work_.epoch.of_left.constant / team_size
                          : -1;
  T x_[Runs];
  float load_ = 0;
};

}  // namespace gapless::cuda
