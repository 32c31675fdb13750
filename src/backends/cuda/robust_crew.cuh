// The crew of kernels/robust_admm.hpp on a GPU: one block. A long vector is shared by a team of
// blocks. They exchange only the totals of each pass, and each takes the small steps for itself.
#pragma once

#include "backends/cuda/reduce.cuh"
#include "kernels/robust_admm.hpp"

namespace gapless::cuda {

constexpr int crew_threads = 256;
constexpr int crew_warps = crew_threads / warp_size;

/// Where the blocks of a team meet.
struct TeamPlace {
  int blocks;
  int member;
  double* parts;  ///< Two rounds of each block's totals: one is written while the last is read.
  unsigned* arrivals;
};

/// A block's rows of the basis. The first are held in shared memory.
template <class T>
struct BlockRows {
  std::int64_t first;  ///< The start of a slab.
  int count;
  const T* basis;
  const T* held;
  int held_slabs;
  int rank;
};

template <class T>
class BlockCrew {
 public:
  using WarpTotals = double[crew_warps][robust::most_totals];

  __device__ BlockCrew(const BlockRows<T>& rows, const TeamPlace& team, WarpTotals& warp_totals)
      : rows_(rows), team_(team), warp_totals_(warp_totals) {}

  __device__ void turn_to(const T* values, T* states) {
    values_ = values + rows_.first;
    states_ = states + rows_.first;
    const auto addresses =
        reinterpret_cast<std::uintptr_t>(values_) | reinterpret_cast<std::uintptr_t>(states_);
    last_whole_run_ = addresses % sizeof(Run) == 0 ? rows_.count - run : -1;
  }

  template <class Task>
  __device__ static void each(int count, Task task) {
#pragma unroll 1
    for (int index = threadIdx.x; index < count; index += crew_threads) task(index);
    __syncthreads();
  }

  /// Of up to two terms for each lane.
  template <class Term>
  __device__ static double total(int count, Term term) {
    const int lane = threadIdx.x % warp_size;
    return across_warp((lane < count ? term(lane) : 0) +
                       (lane + warp_size < count ? term(lane + warp_size) : 0));
  }

  /// Each sum is taken by as many neighbouring lanes as the block can spare.
  template <class Term>
  __device__ static void sums(int count, int terms, Term term, double* sums) {
    const int lane_bits = count <= 8 ? 5 : __clz(count - 1) - 24;
    const int lanes = 1 << lane_bits;
    const int index = threadIdx.x >> lane_bits;
    const int lane = threadIdx.x & (lanes - 1);
    double sum = 0;
    if (index < count) {
#pragma unroll 4
      for (int at = lane; at < terms; at += lanes) sum += term(index, at);
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(whole_warp, sum, distance);
    }
    if (index < count && lane == 0) sums[index] = sum;
    __syncthreads();
  }

  /// A thread takes 16 bytes of each of 16 columns at a time. Where there are more columns, two or
  /// four groups of lanes share the same rows.
  template <class Rule>
  __device__ void pass(const Rule& rule, const T* coefficients, double* totals) {
    // Only the bounds need their terms to more digits than the entries have.
    using Total = std::conditional_t<Rule::weights == 2, double, T>;
    const int lane_bits = rows_.rank <= width ? 5 : rows_.rank <= 2 * width ? 4 : 3;
    const int lanes = 1 << lane_bits;
    const int lane = threadIdx.x % warp_size;
    const int warp = threadIdx.x / warp_size;
    const int first_column = (lane >> lane_bits) * width;
    const int columns = Rule::weights > 0 ? rows_.rank - first_column : 0;
    T own[width];
#pragma unroll
    for (int column = 0; column < width; ++column) {
      own[column] = column < columns ? coefficients[first_column + column] : 0;
    }

    T products[2][width] = {};
    Total terms[robust::most_terms] = {};
    const int warp_rows = lanes * run;
    const int stride = crew_warps * warp_rows;
    const int in_warp = (lane & (lanes - 1)) * run;
    Run next_values;
    Run next_states;
    load(warp * warp_rows + in_warp, next_values, next_states);
    Run basis[width] = {};
    for (int first = warp * warp_rows; first < rows_.count; first += stride) {
      const int row = first + in_warp;
      const int slab = static_cast<unsigned>(first) / slab_rows;
      const T* cells = (slab < rows_.held_slabs ? rows_.held : rows_.basis) +
                       ((slab * rows_.rank + first_column) * slab_rows + (row & (slab_rows - 1)));
      // Past the last column, the coefficients are 0 and the products are dropped.
#pragma unroll
      for (int column = 0; column < width; ++column) {
        if (column / 4 * 4 < columns)
          basis[column] = reinterpret_cast<const Run&>(cells[column * slab_rows]);
      }
      const Run values = next_values;
      Run states = next_states;
      if (first + stride < rows_.count) load(row + stride, next_values, next_states);
      robust::Entry<T> entries[run] = {};
#pragma unroll
      for (int cell = 0; cell < width * run; ++cell) {
        entries[cell % run].explained += own[cell / run] * basis[cell / run].at[cell % run];
      }
#pragma unroll 1
      for (int distance = lanes; distance < warp_size; distance *= 2) {
#pragma unroll
        for (auto& entry : entries) {
          entry.explained += __shfl_xor_sync(whole_warp, entry.explained, distance);
        }
      }
#pragma unroll
      for (int at = 0; at < run; ++at) {
        robust::Entry<T>& entry = entries[at];
        entry.value = values.at[at];
        entry.state = states.at[at];
        rule(entry);
        states.at[at] = entry.state;
#pragma unroll
        for (int term = 0; term != Rule::terms; ++term) terms[term] += entry.terms[term];
#pragma unroll
        for (int product = 0; product != Rule::weights * width; ++product) {
          products[product / width][product % width] +=
              entry.weights[product / width] * basis[product % width].at[at];
        }
      }
      __syncwarp();
      if (Rule::writes && first_column == 0) store(states, row);
    }
    if constexpr (Rule::weights > 0) {
      double* of_warp = warp_totals_[warp];
#pragma unroll
      for (int term = 0; term < Rule::terms; ++term) {
        const Total total = across(terms[term], 1, lanes);
        if (lane == 0) of_warp[term] = total;
      }
#pragma unroll
      for (int kind = 0; kind < Rule::weights; ++kind) {
        post(products[kind], lanes, columns,
             of_warp + Rule::terms + kind * rows_.rank + first_column);
      }
      __syncthreads();
      gather(Rule::terms + Rule::weights * rows_.rank, totals);
    }
  }

 private:
  static constexpr int width = 16;
  static constexpr int run = 16 / sizeof(T);
  static constexpr int slab_rows = Columns<T>::slab_rows;

  struct alignas(16) Run {
    T at[run];
  };

  __device__ void load(int row, Run& values, Run& states) const {
    if (row <= last_whole_run_) {
      values = reinterpret_cast<const Run&>(values_[row]);
      states = reinterpret_cast<const Run&>(states_[row]);
      return;
    }
#pragma unroll
    for (int at = 0; at < run; ++at) {
      values.at[at] = row + at < rows_.count ? values_[row + at] : NAN;
      states.at[at] = row + at < rows_.count ? states_[row + at] : 0;
    }
  }

  __device__ void store(const Run& states, int row) const {
    if (row <= last_whole_run_) {
      reinterpret_cast<Run&>(states_[row]) = states;
      return;
    }
#pragma unroll
    for (int at = 0; at < run; ++at) {
      if (row + at < rows_.count) states_[row + at] = states.at[at];
    }
  }

  template <class Value>
  __device__ static Value across(Value value, int least_distance, int lanes) {
#pragma unroll
    for (int distance = least_distance; distance < warp_size; distance *= 2) {
      const Value other = __shfl_xor_sync(whole_warp, value, distance);
      if (distance < lanes) value += other;
    }
    return value;
  }

  /// Sums each column over a group's lanes. In the first steps, a lane gives away half its columns.
  __device__ static void post(T (&products)[width], int lanes, int columns, double* totals) {
    int first = 0;
#pragma unroll
    for (int step = 0; step < 3; ++step) {
      const int half = width / 2 >> step;
      const bool is_upper = threadIdx.x >> step & 1;
      first += is_upper ? half : 0;
#pragma unroll
      for (int column = 0; column < width / 2; ++column) {
        if (column >= half) continue;
        const T kept = is_upper ? products[half + column] : products[column];
        const T given = is_upper ? products[column] : products[half + column];
        products[column] = kept + __shfl_xor_sync(whole_warp, given, 1 << step);
      }
    }
#pragma unroll
    for (int column = 0; column < 2; ++column) {
      const T total = across(products[column], 8, lanes);
      if ((threadIdx.x & (lanes - 1)) < 8 && first + column < columns) {
        totals[first + column] = total;
      }
    }
  }

  __device__ void gather(int count, double* totals) {
    double* parts = team_.parts + meetings_ % 2 * team_.blocks * robust::most_totals;
    each(count, [&](int index) {
      double total = 0;
#pragma unroll
      for (int warp = 0; warp < crew_warps; ++warp) total += warp_totals_[warp][index];
      (team_.blocks == 1 ? totals[index] : parts[index * team_.blocks + team_.member]) = total;
    });
    if (team_.blocks == 1) return;
    ++meetings_;
    if (threadIdx.x == 0) {
      const unsigned all = meetings_ * team_.blocks;
      __threadfence();
      atomicAdd(team_.arrivals, 1);
      while (static_cast<int>(*static_cast<volatile unsigned*>(team_.arrivals) - all) < 0) {
      }
      __threadfence();
    }
    __syncthreads();
    sums(
        count, team_.blocks,
        [&](int index, int member) { return __ldcg(parts + index * team_.blocks + member); },
        totals);
  }

  BlockRows<T> rows_;
  TeamPlace team_;
  WarpTotals& warp_totals_;
  const T* values_ = nullptr;
  T* states_ = nullptr;
  int last_whole_run_ = -1;  ///< The last row from which both can be moved 16 bytes at once.
  unsigned meetings_ = 0;
};

}  // namespace gapless::cuda
