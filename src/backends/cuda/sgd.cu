// Stochastic descent in the order of `Rounds`. Half a warp takes a chunk, and keeps a row's vector
// in registers across its cells. Shared lines sum their moves as integers, whose sum is the same in
// any order: so there are no locks, and yet every run gives the same bytes.
#include <cmath>

#include "backends/cuda/held_row.cuh"
#include "backends/cuda/low_rank.cuh"
#include "gapless/error.hpp"

namespace gapless::cuda {
namespace {

constexpr int widest = 1024;
constexpr int threads = 128;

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

template <class T, int Runs>
__global__ void __launch_bounds__(threads)
    visit_chunks(const __grid_constant__ SgdWork<T> work, int round) {
  constexpr int in_flight = Runs <= HeldRow<T, Runs>::most_exact_runs ? 4 : 1;
  __shared__ StagedCell<T> of_block[threads / team_size][Rounds::chunk + 1];
  await_turn();
  // A team with no chunk goes through the motions on the last one, as its warp shuffles together.
  const std::int64_t team = thread_in_grid() / team_size;
  const std::int64_t number = min(round + team * work.rounds.count, work.rounds.chunks - 1);
  const std::int64_t begin = work.rows.first_entry + number * Rounds::chunk;
  const auto cells =
      number < round + team * work.rounds.count
          ? 0
          : static_cast<int>(min(work.rows.end_entry() - begin, std::int64_t{Rounds::chunk}));
  StagedCell<T>* staged = of_block[threadIdx.x / team_size];
  for (int cell = threadIdx.x % team_size; cell < Rounds::chunk; cell += team_size) {
    const std::int64_t entry = begin + (cell < cells ? cell : 0);
    const int column = __ldcs(work.rows.indices + entry);
    const Pair<float> notes = work.shared.notes[column];
    staged[cell] = {column, cell < cells && Rounds::follows(work.epoch.order, entry, notes.right),
                    __ldcs(work.rows.values + entry), notes.left};
  }
  HeldRow<T, Runs> row(work, work.first_rows[number]);
  __syncwarp();

  const auto next_change = [&] {
    return row.end() - begin < cells ? static_cast<int>(row.end() - begin) : -1;
  };
  int first = 0;
  int change = next_change();
  T squares = 0;
#pragma unroll 1
  for (int cell = 0; cell < Rounds::chunk; cell += in_flight) {
    T y[in_flight][Runs];
#pragma unroll
    for (int step = 0; step < in_flight; ++step) row.fetch(staged[cell + step].column, y[step]);
#pragma unroll
    for (int step = 0; step < in_flight; ++step) {
      if (cell + step == change) {
        row.pass_on(change - first);
        first = change;
        change = next_change();
      }
      squares += row.descend(StagedCell<T>(staged[cell + step]), y[step], cell + step < cells);
    }
  }
  if (cells == 0) return;
  row.keep(cells - first);
  if (threadIdx.x % team_size == 0) work.totals[team].squares += squares;
}

/// `share` is that of the ridge. Also takes the notes on each column.
template <class T>
__global__ void move_shared_lines(const __grid_constant__ SgdWork<T> work, T share) {
  await_turn();
  const SharedLines<T>& shared = work.shared;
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
    const SgdWork<T> work{rows_,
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
      gpu_.launch(kernel_for(width), warps(ceil_div(rounds_.most_chunks(), warp_size / team_size)),
                  work, round);
      gpu_.launch(move_shared_lines<T>, warps(slots), work, epoch.rate / rounds_.count);
    }
    add_warp_totals(gpu_, totals.data(), totals.size(), squared_error, nullptr);
  }

 private:
  template <int Runs = 1>
  static auto kernel_for(int width) -> void (*)(SgdWork<T>, int) {
    if constexpr (Runs < widest / team_size) {
      constexpr int next = Runs < 5 ? Runs + 1 : Runs < 16 ? 2 * Runs : widest / team_size;
      if (width > Runs * team_size) return kernel_for<next>(width);
    }
    return visit_chunks<T, Runs>;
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
