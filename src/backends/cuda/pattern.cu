// Counts of entries: the zeros, those that pass a test, and those in each cell of a grid.
#include "backends/cuda/pattern.cuh"

#include <numeric>

#include "backends/cuda/pattern_spans.cuh"

namespace gapless::cuda {
namespace {

__global__ void count_span_zeros(const double* values, EntrySpans spans, std::int64_t* zeros) {
  await_turn();
  const std::int64_t end = spans.end(spans.own());
  std::int64_t count = 0;
  for (auto entry = spans.begin(spans.own()) + lane_of_warp(); entry < end;
       entry += chunk_entries) {
    double held[lane_entries];
#pragma unroll
    for (int at = 0; at < lane_entries; ++at) {
      held[at] = entry + at * warp_size < end ? __ldcs(values + entry + at * warp_size) : 1;
    }
#pragma unroll
    for (const double value : held) count += value == 0;
  }
  count = across_warp(count);
  if (lane_of_warp() == 0 && spans.own() < spans.count) zeros[spans.own()] = count;
}

/// Of 32 neighbouring entries.
struct KeptEntries {
  std::int64_t before;
  unsigned mask;

  __device__ std::int64_t place_of(int at) const {
    return before + __popc(mask & ((1U << at) - 1));
  }
};

__global__ void keep_columns(CompressedLines<double> rows, EntrySpans spans,
                             const std::int64_t* dropped, KeptEntries* all_kept,
                             std::int32_t* columns) {
  await_turn();
  if (spans.own() >= spans.count) return;
  const std::int64_t end = spans.end(spans.own());
  KeptEntries kept{spans.begin(spans.own()) - dropped[spans.own()], 0};
  for (auto first = spans.begin(spans.own()); first < end; first += warp_size) {
    const std::int64_t entry = first + lane_of_warp();
    const bool is_kept = entry < end && rows.values[entry] != 0;
    kept = {kept.before + __popc(kept.mask), __ballot_sync(whole_warp, is_kept)};
    if (is_kept) columns[kept.place_of(lane_of_warp())] = rows.indices[entry];
    if (lane_of_warp() == 0) all_kept[first / warp_size] = kept;
  }
}

__global__ void move_starts(CompressedLines<double> rows, const KeptEntries* kept,
                            std::int64_t kept_count, std::int64_t* starts) {
  await_turn();
  for (auto row = thread_in_grid(); row <= rows.count; row += threads_in_grid()) {
    const std::int64_t start = rows.starts[row];
    starts[row] =
        start == rows.known ? kept_count : kept[start / warp_size].place_of(start % warp_size);
  }
}

__global__ void find_bandwidths(CompressedLines<double> rows, Counter* widths) {
  await_turn();
  Bandwidths band;
  for (auto row = thread_in_grid(); row < rows.count; row += threads_in_grid())
    band.widen(rows, row);
  raise_across_warp(widths, band.lower);
  raise_across_warp(widths + 1, band.upper);
}

struct WordAtomics {
  // A stale word is harmless: the atomic that follows it decides.
  __device__ static unsigned peek(const unsigned* word) { return __ldca(word); }
  __device__ static unsigned set_bits(unsigned* word, unsigned bits) {
    return atomicOr(word, bits);
  }
  __device__ static unsigned claim(unsigned* word, unsigned value) {
    return atomicCAS(word, 0, value);
  }
};

template <class Test>
__global__ void __launch_bounds__(span_threads, span_blocks_per_multiprocessor)
    count_passing(CompressedLines<double> rows, EntrySpans spans, Test test, Counter* total) {
  await_turn();
  Counter passed = 0;
  for_span_entries(rows, spans,
                   [&](int row, int column) { passed += test(row, column, WordAtomics()); });
  add_across_warp(total, passed);
}

/// A histogram's first bins are its busiest, and are counted in shared memory.
__global__ void __launch_bounds__(span_threads, span_blocks_per_multiprocessor)
    count_in_cells(CompressedLines<double> rows, EntrySpans spans, CellGrid grid, int near_cells,
                   double* counts) {
  await_turn();
  const BlockBins bins(near_cells);
  const std::int64_t width = grid.across.cells();
  std::int64_t last_cell = 0;
  unsigned run = 0;
  const auto end_run = [&] {
    if (last_cell < near_cells) {
      bins.add(static_cast<int>(last_cell), run);
    } else {
      atomicAdd(counts + last_cell, run);
    }
    run = 0;
  };
  for_span_entries(rows, spans, [&](int row, int column) {
    const std::int64_t cell = grid.cell_of(row, column, width);
    if (cell != last_cell) end_run();
    last_cell = cell;
    ++run;
  });
  end_run();
  bins.add_to(counts);
}

}  // namespace

std::vector<std::int64_t> GpuPatterns::zeros_of_spans(const SparsePattern& pattern) {
  const EntrySpans spans(gpu_, pattern.entries());
  const Buffer<std::int64_t> zeros(gpu_, spans.count);
  gpu_.launch(count_span_zeros, spans.grid(), pattern.rows.values, spans, zeros.data());
  return zeros.download();
}

std::int64_t GpuPatterns::count_zeros(const SparsePattern& pattern) {
  const std::vector<std::int64_t> zeros = zeros_of_spans(pattern);
  return std::accumulate(zeros.begin(), zeros.end(), std::int64_t{0});
}

void GpuPatterns::drop_zeros(const SparsePattern& pattern, std::int64_t* starts,
                             std::int32_t* columns) {
  const CompressedLines<double>& rows = pattern.rows;
  const EntrySpans spans(gpu_, rows.known);
  std::vector<std::int64_t> zeros = zeros_of_spans(pattern);
  zeros.push_back(0);
  std::exclusive_scan(zeros.begin(), zeros.end(), zeros.begin(), std::int64_t{0});
  const Buffer<std::int64_t> dropped(gpu_, zeros);
  const Buffer<KeptEntries> kept(gpu_, ceil_div(rows.known, warp_size));
  gpu_.launch(keep_columns, spans.grid(), rows, spans, dropped.data(), kept.data(), columns);
  gpu_.launch(move_starts, gpu_.striding(rows.count + 1), rows, kept.data(),
              rows.known - zeros.back(), starts);
}

Bandwidths GpuPatterns::bandwidths(const SparsePattern& pattern) {
  Buffer<Counter> widths(gpu_, 2);
  widths.zero();
  gpu_.launch(find_bandwidths, gpu_.striding(pattern.rows.count), pattern.rows, widths.data());
  const std::vector<Counter> found = widths.download();
  return {static_cast<std::int32_t>(found[0]), static_cast<std::int32_t>(found[1])};
}

std::int64_t GpuPatterns::count_entries(const SparsePattern& pattern, const EntryTest& test) {
  const EntrySpans spans(gpu_, pattern.entries());
  Buffer<Counter> total(gpu_, 1);
  total.zero();
  std::visit(
      [&]<class Test>(const Test& one) {
        gpu_.launch(count_passing<Test>, spans.grid(), pattern.rows, spans, one, total.data());
      },
      test);
  return static_cast<std::int64_t>(total.download()[0]);
}

void GpuPatterns::count_cells(const SparsePattern& pattern, const CellGrid& grid, double* counts) {
  const EntrySpans spans(gpu_, pattern.entries());
  const auto near_cells =
      static_cast<int>(std::min<std::int64_t>(grid.down.cells() * grid.across.cells(), 4096));
  gpu_.launch(count_in_cells, spans.grid(near_cells * sizeof(unsigned)), pattern.rows, spans, grid,
              near_cells, counts);
}

}  // namespace gapless::cuda
