// How a pattern's entries are shared out: each warp takes one span of them, whatever the rows'
// lengths, and goes through it a chunk at a time. A lane holds a few neighbouring entries.
#pragma once

#include "backends/cuda/find_line.cuh"
#include "backends/cuda/reduce.cuh"
#include "kernels/pattern.hpp"

namespace gapless::cuda {

/// The type that CUDA's 64-bit atomics take.
using Counter = unsigned long long;

constexpr int lane_entries = 8;
constexpr int chunk_entries = lane_entries * warp_size;
constexpr int span_threads = 512;
constexpr int span_blocks_per_multiprocessor = 2;

struct EntrySpans {
  EntrySpans(const Gpu& gpu, std::int64_t all, std::int64_t least_length = 1) : entries(all) {
    const int warps =
        gpu.multiprocessors() * span_blocks_per_multiprocessor * span_threads / warp_size;
    length = round_up(std::max(least_length, ceil_div(entries, warps)), chunk_entries);
    count = ceil_div(entries, length);
  }

  [[nodiscard]] Grid grid(std::size_t shared_bytes = 0) const {
    return {ceil_div(count * warp_size, span_threads), span_threads, shared_bytes};
  }

  __device__ static std::int64_t own() { return thread_in_grid() / warp_size; }
  __device__ std::int64_t begin(std::int64_t span) const { return min(entries, span * length); }
  __device__ std::int64_t end(std::int64_t span) const { return begin(span + 1); }

  std::int64_t entries;
  std::int64_t length;
  std::int64_t count;
};

/// Past `count`, columns are 0 and rows do not change.
struct LaneEntries {
  int count;
  std::int32_t row_before;  ///< At the start of a span, one less than its first row.
  std::int32_t rows[lane_entries];
  std::int32_t columns[lane_entries];

  /// Whether an entry is the first of its row, or of the span.
  __device__ bool opens_row(int at) const {
    return rows[at] != (at == 0 ? row_before : rows[at - 1]);
  }
};

__device__ inline void load_fours(std::int32_t (&to)[lane_entries], const std::int32_t* from) {
#pragma unroll
  for (int at = 0; at < lane_entries; at += 4) {
    const int4 four = *reinterpret_cast<const int4*>(from + at);
    to[at] = four.x;
    to[at + 1] = four.y;
    to[at + 2] = four.z;
    to[at + 3] = four.w;
  }
}

/// Writes each row from `row` on that has entries in a chunk at the place of its first. Returns the
/// first row that starts later.
__device__ inline std::int64_t mark_rows(const CompressedLines<double>& lines, std::int64_t row,
                                         std::int64_t begin, std::int64_t end,
                                         std::int32_t* marks) {
  while (true) {
    const std::int64_t own = row + lane_of_warp();
    const std::int64_t start = lines.starts[min(own, lines.count)];
    const bool has_entries = lines.starts[min(own + 1, lines.count)] > start;
    if (start < end && has_entries) marks[max(start, begin) - begin] = static_cast<int>(own);
    const int taken = __popc(__ballot_sync(whole_warp, start < end));
    if (taken < warp_size) return row + taken;
    row = __any_sync(whole_warp, has_entries) ? row + taken : line_of(lines, start);
  }
}

/// Calls `visit(LaneEntries)` in all lanes, for each chunk of the warp's span.
template <class Visit>
__device__ void for_chunks(const CompressedLines<double>& lines, const EntrySpans& spans,
                           Visit visit) {
  // Rows only rise, so the marks of earlier chunks do no harm and are never wiped.
  __shared__ alignas(16) std::int32_t all_marks[span_threads * lane_entries];
  std::int32_t* own_marks = all_marks + threadIdx.x * lane_entries;
  const int lane = lane_of_warp();
  const std::int64_t span_end = spans.end(spans.own());
  std::int64_t begin = spans.begin(spans.own());
  if (begin == span_end) return;
  for (int at = 0; at < lane_entries; ++at) own_marks[at] = -1;
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(lines.indices) % sizeof(int4) == 0;
  std::int64_t next_row = line_of(lines, begin);
  auto last_row = static_cast<std::int32_t>(next_row - 1);

  for (; begin < span_end; begin += chunk_entries) {
    const std::int64_t end = min(span_end, begin + chunk_entries);
    const std::int32_t* columns = lines.indices + begin + lane * lane_entries;
    LaneEntries held;
    held.count = static_cast<int>(end - begin) - lane * lane_entries;
    if (is_aligned && held.count >= lane_entries) {
      load_fours(held.columns, columns);
    } else {
#pragma unroll
      for (int at = 0; at < lane_entries; ++at)
        held.columns[at] = at < held.count ? columns[at] : 0;
    }
    __syncwarp();
    next_row = mark_rows(lines, next_row, begin, end, own_marks - lane * lane_entries);
    __syncwarp();
    load_fours(held.rows, own_marks);

    std::int32_t highest = last_row;
#pragma unroll
    for (const std::int32_t row : held.rows) highest = max(highest, row);
    const unsigned earlier = __ballot_sync(whole_warp, highest > last_row) & ((1U << lane) - 1);
    const std::int32_t passed_on = __shfl_sync(whole_warp, highest, 31 - __clz(earlier | 1));
    std::int32_t row = held.row_before = earlier == 0 ? last_row : passed_on;
#pragma unroll
    for (std::int32_t& mark : held.rows) mark = row = max(row, mark);
    last_row = __shfl_sync(whole_warp, row, warp_size - 1);
    visit(held);
  }
}

/// Calls `visit(row, column)` for each entry of the warp's span.
template <class Visit>
__device__ void for_span_entries(const CompressedLines<double>& lines, const EntrySpans& spans,
                                 Visit visit) {
  for_chunks(lines, spans, [&](const LaneEntries& held) {
#pragma unroll
    for (int at = 0; at < lane_entries; ++at) {
      if (at < held.count) visit(held.rows[at], held.columns[at]);
    }
  });
}

/// Counts in a block's dynamic shared memory. All its threads make it, and all call `add_to`.
class BlockBins {
 public:
  __device__ explicit BlockBins(int count) : count_(count) {
    for (int bin = threadIdx.x; bin < count; bin += blockDim.x) counts()[bin] = 0;
    __syncthreads();
  }

  __device__ void add(int bin, unsigned amount = 1) const { atomicAdd(counts() + bin, amount); }

  template <class Total>
  __device__ void add_to(Total* totals) const {
    __syncthreads();
    for (int bin = threadIdx.x; bin < count_; bin += blockDim.x) {
      if (counts()[bin] != 0) atomicAdd(totals + bin, static_cast<Total>(counts()[bin]));
    }
  }

 private:
  __device__ static unsigned* counts() {
    extern __shared__ unsigned block_bins[];
    return block_bins;
  }

  int count_;
};

/// A whole warp calls these.
__device__ inline void add_across_warp(Counter* total, Counter part) {
  part = across_warp(part);
  if (lane_of_warp() == 0 && part != 0) atomicAdd(total, part);
}

__device__ inline void raise_across_warp(Counter* most, Counter part) {
  part = across_warp<Largest>(part);
  if (lane_of_warp() == 0 && part > __ldcg(most)) atomicMax(most, part);
}

}  // namespace gapless::cuda
