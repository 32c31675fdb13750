// Shares sparse lines among warps evenly, however skewed their lengths. A line that is longer than
// a piece is cut where the entries of all lines would be. One kernel sums the later pieces of such
// lines; a second takes each line's head, adds its pieces in order, and finishes it.
//
// A `Walk` is what a warp does. Its `State` is made for a line, and has:
//   add(begin, end)           takes in a range of the line's entries
//   save(piece), merge(piece) store and add `Walk::piece_numbers` numbers
//   finish()                  ends the line; returns a gain, of which each lane has a part
//   squares                   a lane's part of the squared weights
#pragma once

#include "backends/cuda/find_line.cuh"
#include "backends/cuda/reduce.cuh"

namespace gapless::cuda {

/// A warp's share of `StepTotals`.
struct WarpTotals {
  double squares;
  double gain;
};

/// Adds up `parts`, in their order.
void add_warp_totals(Gpu& gpu, const WarpTotals* parts, std::int64_t count, double* squares,
                     double* gain);

struct Cuts {
  static constexpr int line_cost = 32;  ///< In entries.

  std::int64_t piece;
  std::int64_t task;  ///< The cost of the lines that one warp takes.
};

__device__ inline void post_totals(WarpTotals* parts, double squares, double gain) {
  squares = across_warp(squares);
  gain = across_warp(gain);
  if (lane_of_warp() == 0) parts[blockIdx.x] = {squares, gain};
}

template <class Walk, class T>
__global__ void __launch_bounds__(warp_size, Walk::least_warps)
    sum_pieces(const __grid_constant__ Walk walk, CompressedLines<T> lines, Cuts cuts, T* pieces,
               WarpTotals* parts) {
  await_turn();
  const std::int64_t cut = lines.first_entry + (blockIdx.x + 1) * cuts.piece;
  const std::int64_t line = line_of(lines, cut);
  const std::int64_t begin = lines.starts[line];
  const std::int64_t end = lines.starts[line + 1];
  if (begin == cut || end - begin <= cuts.piece) return post_totals(parts, 0, 0);
  typename Walk::State state(walk, line);
  state.add(cut, min(end, cut + cuts.piece));
  state.save(pieces + std::int64_t{blockIdx.x} * walk.piece_numbers());
  post_totals(parts, state.squares, 0);
}

template <class Walk, class T>
__global__ void __launch_bounds__(warp_size, Walk::least_warps)
    finish_lines(const __grid_constant__ Walk walk, CompressedLines<T> lines, Cuts cuts,
                 const T* pieces, WarpTotals* parts) {
  await_turn();
  const auto cost_before = [&](std::int64_t line) {
    return lines.starts[line] - lines.first_entry + line * Cuts::line_cost;
  };
  const std::int64_t first_cost = blockIdx.x * cuts.task;
  double squares = 0;
  double gain = 0;
  auto line = partition_point(lines.count, [&](auto at) { return cost_before(at) < first_cost; });
  for (; line < lines.count && cost_before(line) < first_cost + cuts.task; ++line) {
    const std::int64_t begin = lines.starts[line];
    const std::int64_t end = lines.starts[line + 1];
    std::int64_t piece = 0;
    std::int64_t cut = end;
    if (end - begin > cuts.piece) {
      piece = (begin - lines.first_entry) / cuts.piece;
      cut = lines.first_entry + (piece + 1) * cuts.piece;
    }
    typename Walk::State state(walk, line);
    state.add(begin, cut);
    for (; cut < end; cut += cuts.piece) state.merge(pieces + piece++ * walk.piece_numbers());
    gain += state.finish();
    squares += state.squares;
  }
  post_totals(parts, squares, gain);
}

template <class Walk, class T>
void walk_lines(Gpu& gpu, const Walk& walk, const CompressedLines<T>& lines, StepTotals* totals) {
  // Several waves of warps even out their loads. More pieces would only take more memory.
  const std::int64_t warps = std::int64_t{gpu.multiprocessors()} * Walk::least_warps;
  const std::int64_t cost = lines.known + lines.count * Cuts::line_cost;
  const Cuts cuts{std::max<std::int64_t>({256, walk.piece_numbers(), lines.known / (8 * warps)}),
                  std::max<std::int64_t>(64, cost / (32 * warps))};
  const std::int64_t pieces = std::max<std::int64_t>(lines.known - 1, 0) / cuts.piece;
  const std::int64_t tasks = ceil_div(cost, cuts.task);
  const Buffer<T> sums(gpu, pieces * walk.piece_numbers());
  const Buffer<WarpTotals> parts(gpu, pieces + tasks);
  gpu.launch(sum_pieces<Walk, T>, {pieces, warp_size, walk.shared_bytes()}, walk, lines, cuts,
             sums.data(), parts.data());
  gpu.launch(finish_lines<Walk, T>, {tasks, warp_size, walk.shared_bytes()}, walk, lines, cuts,
             sums.data(), parts.data() + pieces);
  if (totals == nullptr) return;
  add_warp_totals(gpu, parts.data(), parts.size(), &totals->squared_error, &totals->gain);
}

}  // namespace gapless::cuda
