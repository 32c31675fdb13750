// Stochastic descent in the order of `Rounds`. A warp takes a chunk, and keeps a row's vector in
// registers across its cells. Shared lines sum their moves as integers, whose sum is the same in
// any order: so there are no locks, and yet every run gives the same bytes.
#include <cmath>

#include "backends/cuda/line_walk.cuh"
#include "backends/cuda/low_rank.cuh"
#include "gapless/error.hpp"

namespace gapless::cuda {
namespace {

constexpr int widest = 1024;
constexpr int threads = 128;

template <class T>
using Fixed = std::conditional_t<std::is_same_v<T, float>, int, long long>;

__device__ void add_fixed(int* sum, float number) {
  atomicAdd(sum, __float2int_rn(number));
}

__device__ void add_fixed(long long* sum, double number) {
  atomicAdd(reinterpret_cast<unsigned long long*>(sum), __double2ll_rn(number));
}

/// The columns, and after them a slot for each heavy row.
template <class T>
struct Shared {
  Lines<Fixed<T>> sums;
  int* loads;
  Pair<float>* notes;  ///< Of each column: its squared size, and the share of cells it follows.
  const std::int64_t* column_starts;
  const std::int32_t* slot_rows;  ///< One more than the row, or 0 for none.
  T sum_scale;
  float load_scale;
};

template <class T>
struct Work {
  CompressedLines<T> rows;
  Rounds rounds;
  const std::int32_t* first_rows;  ///< Of each chunk.
  SgdEpoch<T> epoch;
  Shared<T> shared;
  WarpTotals* totals;
};

template <class T>
__global__ void index_chunks(CompressedLines<T> rows, Rounds rounds, std::int32_t* first_rows,
                             std::int32_t* slot_rows) {
  await_turn();
  const std::int64_t begin = rows.first_entry + (thread_in_grid() - lane_of_warp()) * Rounds::chunk;
  const std::int64_t end = min(begin + warp_size * Rounds::chunk, rows.end_entry());
  for_entries(rows, begin, end, Rounds::chunk, [&](std::int64_t /*entry*/, std::int64_t row) {
    first_rows[thread_in_grid()] = static_cast<std::int32_t>(row);
    const std::int64_t start = rows.starts[row] - rows.first_entry;
    const bool is_second_chunk = thread_in_grid() == start / Rounds::chunk + 1;
    if (is_second_chunk && rounds.is_heavy(start, rows.starts[row + 1] - rows.first_entry)) {
      slot_rows[rounds.slot_of(start)] = static_cast<std::int32_t>(row + 1);
    }
  });
}

/// Sums two numbers across the warp for little more than the price of one.
template <class T>
__device__ void sum_both(T& first, T& second) {
  const bool is_low = lane_of_warp() < warp_size / 2;
  T own = (is_low ? first : second) + __shfl_xor_sync(whole_warp, is_low ? second : first, 16);
  for (int distance = 8; distance > 0; distance /= 2)
    own += __shfl_xor_sync(whole_warp, own, distance);
  const T opposite = __shfl_xor_sync(whole_warp, own, 16);
  first = is_low ? own : opposite;
  second = is_low ? opposite : own;
}

/// A lane holds one cell of the chunk, and every 32nd place of a vector.
template <class T, int Runs>
class Chunk {
 public:
  __device__ Chunk(const Work<T>& work, std::int64_t begin, int cells) : work_(work) {
    const std::int64_t entry = begin + min(lane_of_warp(), cells - 1);
    column_ = __ldcs(work.rows.indices + entry);
    value_ = __ldcs(work.rows.values + entry);
    const Pair<float> notes = work.shared.notes[column_];
    column_size_ = notes.left;
    const bool follows = Rounds::follows(work.epoch.order, entry, notes.right);
    followers_ = __ballot_sync(whole_warp, follows && lane_of_warp() < cells);
  }

  __device__ void visit_row(std::int64_t row, int first, int end) {
    constexpr int in_flight = Runs <= 4 ? 4 : 1;
    const SgdEpoch<T>& epoch = work_.epoch;
    T* stored = epoch.left[row];
    T x[Runs] = {};
    for_places([&](int run, int place) { x[run] = stored[place]; });
    T row_load = 0;
    for (int cell = first; cell < end; cell += in_flight) {
      int columns[in_flight];
      T y[in_flight][Runs] = {};
#pragma unroll
      for (int step = 0; step < in_flight; ++step) {
        columns[step] = __shfl_sync(whole_warp, column_, cell + step);
        for_places([&](int run, int place) { y[step][run] = epoch.right[columns[step]][place]; });
      }
#pragma unroll
      for (int step = 0; step < in_flight; ++step) {
        if (cell + step < end) row_load += descend(cell + step, columns[step], x, y[step]);
      }
    }
    keep_row(row, end - first, x, row_load);
  }

  __device__ void finish(WarpTotals& totals) const {
    const Shared<T>& shared = work_.shared;
    if (is_followed(lane_of_warp())) add_fixed(shared.loads + column_, load_ * shared.load_scale);
    if (lane_of_warp() == 0) totals.squares += squares_;
  }

 private:
  [[nodiscard]] __device__ bool is_followed(int cell) const {
    return (followers_ >> cell & 1) != 0;
  }

  template <class Visit>
  __device__ void for_places(Visit visit) const {
#pragma unroll
    for (int run = 0; run < Runs; ++run) {
      const int place = run * warp_size + lane_of_warp();
      if (place < work_.epoch.left.width) visit(run, place);
    }
  }

  /// Returns the load on the row.
  __device__ T descend(int cell, int column, T (&x)[Runs], const T (&y)[Runs]) {
    T estimate = 0;
    T x_size = 0;
#pragma unroll
    for (int run = 0; run < Runs; ++run) {
      estimate += x[run] * y[run];
      x_size += x[run] * x[run];
    }
    sum_both(estimate, x_size);
    const T y_size = __shfl_sync(whole_warp, column_size_, cell);
    const T residual = __shfl_sync(whole_warp, value_, cell) - estimate;
    const T rate = fminf(rate_, __fdividef(1, x_size + y_size + abs(residual)));
    const T weight = rate * residual;
    if (is_followed(cell)) {
      Fixed<T>* sums = work_.shared.sums[column];
      for_places([&](int run, int place) {
        add_fixed(sums + place, weight * work_.shared.sum_scale * x[run]);
      });
      if (lane_of_warp() == cell) load_ = rate * x_size;
    }
#pragma unroll
    for (int run = 0; run < Runs; ++run) {
      if (run * warp_size + lane_of_warp() != work_.epoch.of_left.constant)
        x[run] += weight * y[run];
    }
    squares_ += residual * residual;
    return rate * y_size;
  }

  __device__ void keep_row(std::int64_t row, int cells, const T (&x)[Runs], float load) const {
    const SgdEpoch<T>& epoch = work_.epoch;
    const Shared<T>& shared = work_.shared;
    const std::int64_t begin = work_.rows.starts[row] - work_.rows.first_entry;
    const std::int64_t end = work_.rows.starts[row + 1] - work_.rows.first_entry;
    T* stored = epoch.left[row];
    if (work_.rounds.is_heavy(begin, end)) {
      const std::int64_t slot = epoch.right.count + work_.rounds.slot_of(begin);
      for_places([&](int run, int place) {
        add_fixed(shared.sums[slot] + place, (x[run] - stored[place]) * shared.sum_scale);
      });
      if (lane_of_warp() > 0) return;
      add_fixed(shared.loads + slot, fminf(load, Rounds::largest_load) * shared.load_scale);
    } else {
      const T share = rate_ * cells / static_cast<T>(end - begin);
      for_places([&](int run, int place) {
        stored[place] = x[run] / (1 + share * static_cast<T>(epoch.of_left.ridge_at(place)));
      });
    }
  }

  const Work<T>& work_;
  float rate_ = static_cast<float>(work_.epoch.rate);
  int column_;
  T value_;
  float column_size_;
  unsigned followers_;
  float load_ = 0;
  T squares_ = 0;
};

template <class T, int Runs>
__global__ void __launch_bounds__(threads)
    visit_chunks(const __grid_constant__ Work<T> work, int round) {
  await_turn();
  const std::int64_t warp = thread_in_grid() / warp_size;
  const std::int64_t number = round + warp * work.rounds.count;
  if (number >= work.rounds.chunks) return;
  const std::int64_t begin = work.rows.first_entry + number * Rounds::chunk;
  const auto cells =
      static_cast<int>(min(work.rows.end_entry() - begin, std::int64_t{Rounds::chunk}));
  Chunk<T, Runs> chunk(work, begin, cells);
  int first = 0;
  for (std::int64_t row = work.first_rows[number]; first < cells; ++row) {
    const auto end = static_cast<int>(min(work.rows.starts[row + 1] - begin, std::int64_t{cells}));
    if (end > first) chunk.visit_row(row, first, end);
    first = end;
  }
  chunk.finish(work.totals[warp]);
}

/// `share` is that of the ridge. Also takes the notes on each column.
template <class T>
__global__ void move_shared_lines(const __grid_constant__ Work<T> work, T share) {
  await_turn();
  const Shared<T>& shared = work.shared;
  const std::int64_t columns = work.epoch.right.count;
  const std::int64_t slot = thread_in_grid() / warp_size;
  if (slot >= shared.sums.count) return;
  const bool is_column = slot < columns;
  if (!is_column && shared.slot_rows[slot - columns] == 0) return;
  T* line =
      is_column ? work.epoch.right[slot] : work.epoch.left[shared.slot_rows[slot - columns] - 1];
  const Unknowns& unknowns = is_column ? work.epoch.of_right : work.epoch.of_left;
  const T excess = fmaxf(1, shared.loads[slot] / (shared.load_scale * Rounds::largest_load));
  const std::int64_t* starts = shared.column_starts + slot;
  const float followed = is_column ? work.rounds.followed_share(starts[1] - starts[0]) : 1;
  float size = 0;
  for (int place = lane_of_warp(); place < unknowns.used; place += warp_size) {
    const T shrink = share * followed * static_cast<T>(unknowns.ridge_at(place));
    const T move = shared.sums[slot][place] / shared.sum_scale - shrink * line[place];
    shared.sums[slot][place] = 0;
    if (unknowns.is_free(place)) line[place] += move / (excess + shrink);
    size += line[place] * line[place];
  }
  size = across_warp(size);
  if (lane_of_warp() > 0) return;
  shared.loads[slot] = 0;
  if (is_column) shared.notes[slot] = {size, followed};
}

template <class T>
class GpuSgd final : public SgdKernel<T> {
 public:
  GpuSgd(Gpu& gpu, const CompressedLines<T>& rows, std::int64_t columns)
      : gpu_(gpu),
        rows_(rows),
        rounds_(rows.count, columns, rows.known),
        column_starts_(gpu, columns + 1),
        first_rows_(gpu, rounds_.chunks),
        slot_rows_(gpu, rounds_.most_chunks()) {
    slot_rows_.zero();
    find_starts(gpu, rows.indices + rows.first_entry, rows.known, columns, column_starts_.data());
    gpu.launch(index_chunks<T>, {ceil_div(rounds_.chunks, threads), threads}, rows, rounds_,
               first_rows_.data(), slot_rows_.data());
  }

  void run(const SgdEpoch<T>& epoch, double* squared_error) override {
    const int width = epoch.left.width;
    if (width > widest) {
      throw Error(ErrorKind::bad_option, "sgd on a GPU takes ranks up to 1022; use --device cpu");
    }
    const std::int64_t slots = epoch.right.count + rounds_.most_chunks();
    Buffer<Fixed<T>> sums(gpu_, slots * width);
    Buffer<int> loads(gpu_, slots);
    Buffer<WarpTotals> totals(gpu_, rounds_.most_chunks());
    const Buffer<Pair<float>> notes(gpu_, epoch.right.count);
    sums.zero();
    loads.zero();
    totals.zero();

    // There is room for all the cells that a line has in a round to push one place the same way.
    const double cells = std::max<double>(
        {0x1p16, 1.0 * rounds_.most_followed, 1.0 * epoch.right.count / rounds_.count});
    const double usual_move =
        std::min(epoch.rate * epoch.residual, 1.0) * std::sqrt(epoch.magnitude);
    const double range = std::is_same_v<T, float> ? 0x1p30 : 0x1p56;
    const Work<T> work{rows_,
                       rounds_,
                       first_rows_.data(),
                       epoch,
                       {{sums.data(), slots, width},
                        loads.data(),
                        notes.data(),
                        column_starts_.data(),
                        slot_rows_.data(),
                        static_cast<T>(range / (cells * usual_move)),
                        static_cast<float>(0x1p30 / cells)},
                       totals.data()};
    const auto warps = [](std::int64_t count) {
      return Grid{ceil_div(count * warp_size, threads), threads};
    };
    gpu_.launch(move_shared_lines<T>, warps(slots), work, 0);
    for (const int round : epoch.shuffled(rounds_.count)) {
      gpu_.launch(kernel_for(width), warps(rounds_.most_chunks()), work, round);
      gpu_.launch(move_shared_lines<T>, warps(slots), work, epoch.rate / rounds_.count);
    }
    add_warp_totals(gpu_, totals.data(), totals.size(), squared_error, nullptr);
  }

 private:
  static auto kernel_for(int width) {
    return width <= 32    ? visit_chunks<T, 1>
           : width <= 64  ? visit_chunks<T, 2>
           : width <= 128 ? visit_chunks<T, 4>
           : width <= 320 ? visit_chunks<T, 10>
                          : visit_chunks<T, widest / warp_size>;
  }

  Gpu& gpu_;
  CompressedLines<T> rows_;
  Rounds rounds_;
  Buffer<std::int64_t> column_starts_;
  Buffer<std::int32_t> first_rows_;
  Buffer<std::int32_t> slot_rows_;
};

}  // namespace

template <class T>
std::unique_ptr<SgdKernel<T>> open_sgd(Gpu& gpu, const CompressedLines<T>& rows,
                                       std::int64_t columns) {
  return std::make_unique<GpuSgd<T>>(gpu, rows, columns);
}

template std::unique_ptr<SgdKernel<float>> open_sgd(Gpu&, const CompressedLines<float>&,
                                                    std::int64_t);
template std::unique_ptr<SgdKernel<double>> open_sgd(Gpu&, const CompressedLines<double>&,
                                                     std::int64_t);

}  // namespace gapless::cuda
