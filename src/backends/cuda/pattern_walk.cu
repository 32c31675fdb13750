// The one pass that gives the sums of distances, the rows' means and the group model.
#include "backends/cuda/pattern.cuh"
#include "backends/cuda/pattern_spans.cuh"
#include "kernels/pattern_groups.hpp"

namespace gapless::cuda {
namespace {

constexpr int limbs = 4;

/// Starts as zeros. A wide sum is kept in limbs of 32 bits, each with room for its carries.
struct WalkTotals {
  Counter distances[limbs];
  Counter squares[limbs];
  Counter inverted_least;
  Counter most;
  Counter group_loads;
  Counter coarse_counts[CoarseBins::count];
};

struct WalkedSpan {
  std::int32_t first_row;
  GroupLine line;
  bool depends_on_earlier;  ///< Whether the line that it leaves does.
};

__device__ void add_limbs(Counter* total, WideSum part) {
  for (int limb = 0; limb < limbs; ++limb) {
    add_across_warp(total + limb, static_cast<std::uint32_t>(part >> 32 * limb));
  }
}

WideSum join_limbs(const Counter* total) {
  WideSum sum = 0;
  for (int limb = 0; limb < limbs; ++limb) sum += WideSum{total[limb]} << 32 * limb;
  return sum;
}

/// Each lane first guesses that it starts with a load, and then takes the line that its neighbour
/// left, until none changes. Returns the lane's loads, and moves `line` past the chunk.
__device__ int load_groups(const LaneEntries& held, int line_size, GroupLine& line) {
  GroupLine given = lane_of_warp() == 0 ? line : GroupLine();
  while (true) {
    GroupLine own = given;
    int loads = 0;
#pragma unroll
    for (int at = 0; at < lane_entries; ++at) {
      if (held.opens_row(at)) own = {};
      loads += own.reach(held.columns[at], line_size);
    }
    const std::uint32_t left = __shfl_up_sync(whole_warp, own.end, 1);
    const bool is_stale = lane_of_warp() > 0 && left != given.end;
    if (is_stale) given.end = left;
    if (__any_sync(whole_warp, is_stale)) continue;
    line.end = __shfl_sync(whole_warp, own.end, warp_size - 1);
    return loads;
  }
}

/// Adds the sum of each row that ends before the chunk does to `row_sums`. `open_sum` is that of
/// the row that is still going on.
__device__ void sum_rows(const LaneEntries& held, const std::uint32_t (&distances)[lane_entries],
                         Counter& open_sum, Counter* row_sums) {
  const int lane = lane_of_warp();
  Counter tail = lane == 0 ? open_sum : 0;
#pragma unroll
  for (int at = 0; at < lane_entries; ++at) tail = (held.opens_row(at) ? 0 : tail) + distances[at];
  const unsigned opening =
      __ballot_sync(whole_warp, held.rows[lane_entries - 1] != held.row_before);
  const int reach = __clz((opening | 1) << (warp_size - 1 - lane));
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    const Counter earlier = __shfl_up_sync(whole_warp, tail, step);
    if (step <= reach) tail += earlier;
  }
  Counter sum = __shfl_up_sync(whole_warp, tail, 1);
  if (lane == 0) sum = open_sum;
  open_sum = __shfl_sync(whole_warp, tail, warp_size - 1);
#pragma unroll
  for (int at = 0; at < lane_entries; ++at) {
    if (held.opens_row(at) && sum != 0) {
      atomicAdd(row_sums + (at == 0 ? held.row_before : held.rows[at - 1]), sum);
    }
    sum = (held.opens_row(at) ? 0 : sum) + distances[at];
  }
}

__global__ void __launch_bounds__(span_threads, span_blocks_per_multiprocessor)
    walk_spans(CompressedLines<double> rows, EntrySpans spans, int line_size, Counter* row_sums,
               WalkedSpan* walked, WalkTotals* totals) {
  await_turn();
  const BlockBins bins(CoarseBins::count);
  Counter sum = 0;
  Counter open_sum = 0;
  WideSum squares = 0;
  std::uint32_t least = ~0U;
  std::uint32_t most = 0;
  std::uint32_t loads = 0;
  std::int32_t last_row = -1;
  GroupLine line;
  for_chunks(rows, spans, [&](const LaneEntries& held) {
    if (last_row < 0 && lane_of_warp() == 0) walked[spans.own()].first_row = held.rows[0];
    last_row = held.rows[lane_entries - 1];
    std::uint32_t distances[lane_entries];
    Counter four_squares = 0;
#pragma unroll
    for (int at = 0; at < lane_entries; ++at) {
      const std::uint32_t distance = distances[at] =
          at < held.count ? abs(held.columns[at] - held.rows[at]) : 0;
      sum += distance;
      four_squares = (at % 4 == 0 ? 0 : four_squares) + Counter{distance} * distance;
      if (at % 4 == 3) squares += four_squares;
      most = max(most, distance);
      if (at >= held.count) continue;
      least = min(least, distance);
      bins.add(CoarseBins::of(distance, 32 - __clz(distance)));
    }
    sum_rows(held, distances, open_sum, row_sums);
    loads += load_groups(held, line_size, line);
  });
  if (last_row >= 0 && lane_of_warp() == warp_size - 1) {
    atomicAdd(row_sums + last_row, open_sum);
    walked[spans.own()].line = line;
    walked[spans.own()].depends_on_earlier = false;
  }
  add_limbs(totals->distances, sum);
  add_limbs(totals->squares, squares);
  add_across_warp(&totals->group_loads, loads);
  raise_across_warp(&totals->inverted_least, ~least);
  raise_across_warp(&totals->most, most);
  bins.add_to(totals->coarse_counts);
}

/// A line that reaches into a span ends at one of `line_size` places. Tries them all, so that not
/// even one vast dense row has to be walked in order.
__global__ void try_seams(CompressedLines<double> rows, EntrySpans spans, int line_size,
                          WalkedSpan* walked, SeamMend* mends) {
  await_turn();
  const std::int64_t trial = thread_in_grid() + line_size;
  const std::int64_t span = trial / line_size;
  if (span >= spans.count) return;
  const std::int64_t begin = spans.begin(span);
  const std::int64_t* start = rows.starts + walked[span].first_row;
  SeamMend mend{0, walked[span].line};
  if (start[0] < begin) {
    const GroupLine line{
        static_cast<std::uint32_t>(trial % line_size + rows.indices[begin - 1] + 1)};
    mend = mend_seam(rows.indices + begin, min(start[1], spans.end(span)) - begin,
                     start[1] >= spans.end(span), line_size, line, mend.line);
  }
  if (mend.line.end != walked[span].line.end) walked[span].depends_on_earlier = true;
  mends[trial] = mend;
}

__global__ void choose_seams(CompressedLines<double> rows, EntrySpans spans, int line_size,
                             const WalkedSpan* walked, const SeamMend* mends, WalkTotals* totals) {
  await_turn();
  const std::int64_t own = thread_in_grid() + 1;
  SeamMend mend;
  if (own < spans.count) {
    std::int64_t span = own - 1;
    while (walked[span].depends_on_earlier) --span;
    mend.line = walked[span].line;
    while (++span <= own) {
      mend = mends[span * line_size + (mend.line.end - 1 - rows.indices[spans.begin(span) - 1])];
    }
  }
  add_across_warp(&totals->group_loads, static_cast<Counter>(std::int64_t{mend.more_loads}));
}

/// `means` hold the sums, as integers.
__global__ void divide_sums(CompressedLines<double> rows, double* means) {
  await_turn();
  for (auto row = thread_in_grid(); row < rows.count; row += threads_in_grid()) {
    const std::int64_t length = rows.starts[row + 1] - rows.starts[row];
    const auto sum = static_cast<double>(__double_as_longlong(means[row]));
    means[row] = length == 0 ? -1 : sum / length;
  }
}

}  // namespace

EntryTotals GpuPatterns::walk(const SparsePattern& pattern, int line_size, double* row_means) {
  constexpr int seam_threads = 128;
  const CompressedLines<double>& rows = pattern.rows;
  const EntrySpans spans(gpu_, rows.known, 8 * line_size);
  Buffer<WalkTotals> sums(gpu_, 1);
  const Buffer<WalkedSpan> walked(gpu_, spans.count);
  const Buffer<SeamMend> mends(gpu_, spans.count * line_size);
  sums.zero();
  gpu_.zero(row_means, rows.count / 2 * sizeof(Pair<double>));
  gpu_.zero(row_means + rows.count - 1, sizeof(double));
  gpu_.launch(walk_spans, spans.grid(CoarseBins::count * sizeof(unsigned)), rows, spans, line_size,
              reinterpret_cast<Counter*>(row_means), walked.data(), sums.data());
  gpu_.launch(try_seams, {ceil_div((spans.count - 1) * line_size, seam_threads), seam_threads},
              rows, spans, line_size, walked.data(), mends.data());
  gpu_.launch(choose_seams, {ceil_div(spans.count - 1, seam_threads), seam_threads}, rows, spans,
              line_size, walked.data(), mends.data(), sums.data());
  gpu_.launch(divide_sums, gpu_.striding(rows.count), rows, row_means);

  const std::vector<WalkTotals> found = sums.download();
  const WalkTotals& totals = found[0];
  return {join_limbs(totals.distances),
          join_limbs(totals.squares),
          ~static_cast<std::uint32_t>(totals.inverted_least),
          static_cast<std::uint32_t>(totals.most),
          static_cast<std::int64_t>(totals.group_loads),
          {std::begin(totals.coarse_counts), std::end(totals.coarse_counts)}};
}

}  // namespace gapless::cuda
