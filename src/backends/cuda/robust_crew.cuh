// A block's pass over its rows of a vector, which completes the crew of robust_team.cuh.
#pragma once

#include "backends/cuda/robust_team.cuh"

namespace gapless::cuda {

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
class BlockCrew : public TeamMember {
 public:
  /// How many rows the block takes at a time.
  static constexpr int rows_at_once(int rank) { return crew_warps * run << lane_bits_for(rank); }

  __device__ BlockCrew(const BlockRows<T>& rows, const TeamPlace& team, WarpTotals& warp_totals)
      : TeamMember(team, warp_totals), rows_(rows) {}

  __device__ void turn_to(const T* values, T* states) {
    values_ = values + rows_.first;
    states_ = states + rows_.first;
    const auto addresses =
        reinterpret_cast<std::uintptr_t>(values_) | reinterpret_cast<std::uintptr_t>(states_);
    last_whole_run_ = addresses % sizeof(Run) == 0 ? rows_.count - run : -1;
  }

  /// A thread takes 16 bytes of each of 16 columns at a time. Where there are more columns, two or
  /// four groups of lanes share the same rows.
  template <class Rule>
  __device__ void pass(const Rule& rule, const T* coefficients, double* totals) {
    // Only the bounds need their terms to more digits than the entries have.
    using Total = std::conditional_t<Rule::weights == 2, double, T>;
    const int lane_bits = lane_bits_for(rows_.rank);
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
    const int stride = rows_at_once(rows_.rank);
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
      double* of_warp = totals_of(warp);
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

  static constexpr int lane_bits_for(int rank) {
    return rank <= width ? 5 : rank <= 2 * width ? 4 : 3;
  }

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

  BlockRows<T> rows_;
  const T* values_ = nullptr;
  T* states_ = nullptr;
  int last_whole_run_ = -1;  ///< The last row from which both can be moved 16 bytes at once.
};

}  // namespace gapless::cuda
