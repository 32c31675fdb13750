// The moments of the lists, and the tallies that narrow down their medians.
#include "backends/cuda/pattern.cuh"
#include "backends/cuda/pattern_spans.cuh"

namespace gapless::cuda {
namespace {

/// The places in a tally's counters, which start as zeros.
enum TallyPlace { inverted_least_place, most_place, before_place, first_bin_place };

/// One thread's part in a tally. `Key` is as narrow as the keys allow.
template <class Key>
class ThreadTally {
 public:
  __device__ explicit ThreadTally(const KeyWindow& window)
      : bins_(window.bins()), low_(window.low), high_(window.high), shift_(window.shift) {}

  __device__ void note(Key key) {
    if (key < low_) before_ = max(before_, key);
    if (key - low_ > high_ - low_) return;
    bins_.add(static_cast<int>((key - low_) >> shift_));
    least_ = min(least_, key);
    most_ = max(most_, key);
  }

  __device__ void add_to(Counter* counters) const {
    raise_across_warp(counters + inverted_least_place, least_ > most_ ? 0 : ~Counter{least_});
    raise_across_warp(counters + most_place, most_);
    raise_across_warp(counters + before_place, before_);
    bins_.add_to(counters + first_bin_place);
  }

 private:
  BlockBins bins_;
  Key low_;
  Key high_;
  int shift_;
  Key least_ = ~Key{0};
  Key most_ = 0;
  Key before_ = 0;
};

/// Calls `visit(key)` for the thread's rows, with several loads in flight.
template <class Visit>
__device__ void for_keys(const RowList& list, Visit visit) {
  constexpr int batch = 4;
  for (auto row = thread_in_grid(); row < list.rows; row += batch * threads_in_grid()) {
    std::uint64_t keys[batch];
#pragma unroll
    for (int at = 0; at < batch; ++at) {
      keys[at] = list.key(min(row + at * threads_in_grid(), list.rows - 1));
    }
#pragma unroll
    for (int at = 0; at < batch; ++at) {
      if (row + at * threads_in_grid() < list.rows && keys[at] != no_key) visit(keys[at]);
    }
  }
}

__global__ void __launch_bounds__(span_threads, span_blocks_per_multiprocessor)
    tally_span_distances(CompressedLines<double> rows, EntrySpans spans, KeyWindow window,
                         Counter* counters) {
  await_turn();
  ThreadTally<unsigned> tally(window);
  for_span_entries(rows, spans, [&](int row, int column) { tally.note(abs(column - row)); });
  tally.add_to(counters);
}

__global__ void tally_rows(RowList list, KeyWindow window, Counter* counters) {
  await_turn();
  ThreadTally<Counter> tally(window);
  for_keys(list, [&](std::uint64_t key) { tally.note(key); });
  tally.add_to(counters);
}

constexpr int moment_sums = 6;

/// `all` starts as zeros, and so gets the least key inverted.
__global__ void sum_moments(RowList list, double centre, Meeting meeting, ListMoments* all) {
  await_turn();
  ListMoments own;
  for_keys(list, [&](std::uint64_t key) { own.add(key, list.value_of(key), centre); });
  raise_across_warp(reinterpret_cast<Counter*>(&all->least_key), ~own.least_key);
  raise_across_warp(reinterpret_cast<Counter*>(&all->most_key), own.most_key);
  double sums[moment_sums] = {own.count,         own.sum,         own.count_below,
                              own.squares_below, own.count_above, own.squares_above};
  if (across_grid(meeting, sums)) memcpy(all, sums, sizeof sums);
}

Grid grid_for_rows(const Gpu& gpu, std::int64_t rows, std::size_t shared_bytes = 0) {
  const int most = gpu.multiprocessors() * span_blocks_per_multiprocessor;
  return {std::min<std::int64_t>(ceil_div(rows, span_threads), most), span_threads, shared_bytes};
}

/// `launch(shared bytes, counters)` counts the keys.
template <class Launch>
KeyTally take_tally(Gpu& gpu, const KeyWindow& window, Launch launch) {
  Buffer<Counter> counters(gpu, first_bin_place + window.bins());
  counters.zero();
  launch(window.bins() * sizeof(unsigned), counters.data());
  const std::vector<Counter> found = counters.download();
  return {{found.begin() + first_bin_place, found.end()},
          ~found[inverted_least_place],
          found[most_place],
          found[before_place]};
}

}  // namespace

KeyTally GpuPatterns::tally_distances(const SparsePattern& pattern, const KeyWindow& window) {
  const EntrySpans spans(gpu_, pattern.entries());
  return take_tally(gpu_, window, [&](std::size_t shared_bytes, Counter* counters) {
    gpu_.launch(tally_span_distances, spans.grid(shared_bytes), pattern.rows, spans, window,
                counters);
  });
}

KeyTally GpuPatterns::tally(const RowList& list, const KeyWindow& window) {
  return take_tally(gpu_, window, [&](std::size_t shared_bytes, Counter* counters) {
    gpu_.launch(tally_rows, grid_for_rows(gpu_, list.rows, shared_bytes), list, window, counters);
  });
}

ListMoments GpuPatterns::moments(const RowList& list, double centre) {
  const Grid grid = grid_for_rows(gpu_, list.rows);
  Buffer<ListMoments> all(gpu_, 1);
  all.zero();
  gpu_.launch(sum_moments, grid, list, centre, gpu_.meeting(grid.blocks * moment_sums), all.data());
  ListMoments moments = all.download()[0];
  moments.least_key = ~moments.least_key;
  return moments;
}

}  // namespace gapless::cuda
