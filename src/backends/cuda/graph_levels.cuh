// The kernels that take many searches one level on, or back.
#pragma once

#include "backends/cuda/graph_slabs.cuh"

namespace gapless::cuda {

__device__ inline double* own_paths(const Slabs& slabs, std::int64_t place) {
  return slabs.paths + place * slabs.parts * warp_size + lane_of_warp();
}

/// Adds the rows of the vertex's heads, in the searches `own` that have `seen` them, or with a
/// `flip` of all ones that have not. Returns whether this warp holds the sums.
__device__ inline bool sum_rows(const Slabs& slabs, const GraphArcs& arcs, const Call& call,
                                unsigned own, unsigned flip, double (&sums)[most_parts]) {
  constexpr int at_once = 4;
  const std::uint8_t* seen = slabs.seen + call.slab_start() * warp_size + lane_of_warp();
  const double* paths = own_paths(slabs, call.slab_start());
  const std::int64_t row_size = slabs.parts * warp_size;
  const std::int64_t end = arcs.starts[call.vertex + 1];
  for (auto first = arcs.starts[call.vertex] + call.member * warp_size; first < end;
       first += call.members * warp_size) {
    const auto count = static_cast<int>(min(end - first, std::int64_t{warp_size}));
    const std::int32_t loaded = lane_of_warp() < count ? arcs.heads[first + lane_of_warp()] : 0;
    for (int done = 0; done < count; done += at_once) {
      std::int64_t heads[at_once];
      unsigned wanted[at_once];
#pragma unroll
      for (int index = 0; index < at_once; ++index) {
        heads[index] = __shfl_sync(whole_warp, loaded, done + index);
        wanted[index] = done + index < count ? own & (seen[heads[index] * warp_size] ^ flip) : 0;
      }
#pragma unroll
      for (int index = 0; index < at_once; ++index) {
        if (!__any_sync(whole_warp, wanted[index] != 0)) continue;
        const double* row = paths + heads[index] * row_size;
        double terms[most_parts];
#pragma unroll
        for (int part = 0; part < most_parts; ++part) {
          terms[part] = (wanted[index] >> part & 1) != 0 ? row[part * warp_size] : 0;
        }
#pragma unroll
        for (int part = 0; part < most_parts; ++part) sums[part] += terms[part];
      }
    }
  }
  if (call.members == 1) return true;
  __shared__ double shares[level_warps][warp_size];
#pragma unroll
  for (int part = 0; part < most_parts; ++part) {
    __syncthreads();
    shares[call.member][lane_of_warp()] = sums[part];
    __syncthreads();
    sums[part] = 0;
    for (int member = 0; member < level_warps; ++member)
      sums[part] += shares[member][lane_of_warp()];
  }
  return call.member == 0;
}

static __global__ void place_sources(Slabs slabs, int count) {
  await_turn();
  const int width = slabs.parts * warp_size;
  for (auto index = thread_in_grid(); index < count; index += threads_in_grid()) {
    const std::int64_t place = index / width * slabs.plan.ahead.vertices + slabs.sources[index];
    slabs.reached[place * warp_size + index % warp_size] = 1 << index % width / warp_size;
    slabs.is_due[place] = 1;
    if (slabs.plan.counts_paths) slabs.paths[place * width + index % width] = one_path;
  }
}

/// Moves the places that are due into the log. `places` is padded to a multiple of 128.
static __global__ void log_due(Slabs slabs, std::int64_t places, LogEnds* ends) {
  await_turn();
  auto* words = reinterpret_cast<std::uint32_t*>(slabs.is_due);
  for (auto word = thread_in_grid(); word < places / 4; word += threads_in_grid()) {
    std::uint32_t due = words[word];
    if (!__any_sync(whole_warp, due != 0)) continue;
    words[word] = 0;
    for (int byte = 0; byte < 4; ++byte) {
      const auto place = static_cast<std::uint32_t>(4 * word + byte);
      if ((due >> 8 * byte & 1) == 0) continue;
      const auto vertex = static_cast<std::int32_t>(place % slabs.plan.ahead.vertices);
      if (!slabs.plan.ahead.is_hub(vertex) && !slabs.plan.behind.is_hub(vertex)) continue;
      slabs.visited[slabs.log_size - 1 - atomicAdd(&ends->hubs, 1)] = place;
      due -= 1U << 8 * byte;
    }
    unsigned through = __popc(due);
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const unsigned before = __shfl_up_sync(whole_warp, through, distance);
      if (lane_of_warp() >= distance) through += before;
    }
    const unsigned first =
        lane_of_warp() == warp_size - 1 ? atomicAdd(&ends->ordinary, through) : 0;
    unsigned entry = __shfl_sync(whole_warp, first, warp_size - 1) + through - __popc(due);
    for (; due != 0; due &= due - 1) slabs.visited[entry++] = 4 * word + __ffs(due) / 8;
  }
}

/// Returns how many searches arrive.
__device__ inline unsigned tally_arrivals(const Slabs& slabs, const Call& call, int depth,
                                          unsigned own) {
  VertexTally& tally = slabs.tallies[call.vertex];
  if (slabs.plan.sums_degrees) {
    const std::int32_t* sources =
        slabs.sources + call.slab * slabs.parts * warp_size + lane_of_warp();
    std::uint64_t degrees = 0;
    for (unsigned left = own; left != 0; left &= left - 1) {
      degrees += slabs.plan.ahead.degree(sources[(__ffs(left) - 1) * warp_size]);
    }
    degrees = across_warp(degrees);
    if (lane_of_warp() == 0) add_to(tally.degree_sum, degrees);
  }
  const unsigned count = __reduce_add_sync(whole_warp, __popc(own));
  if (lane_of_warp() == 0) {
    atomicAdd(&tally.sources, count);
    add_to(tally.distance_sum, std::uint64_t{count} * depth);
    atomicMax(&tally.farthest, depth);
  }
  return count;
}

/// Notes which searches arrive at each visit, and counts their paths.
static __global__ void __launch_bounds__(level_threads)
    arrive(const __grid_constant__ Slabs slabs, const Level level) {
  await_turn();
  std::uint64_t pairs = 0;
  for_calls(slabs, level, [&](const Call& call) {
    const unsigned own = slabs.reached[call.own_mark()] & ~slabs.seen[call.own_mark()];
    if (call.member == 0) slabs.visitors[call.own_entry()] = own;
    if (level.depth == 0) return;
    if (call.member == 0) pairs += tally_arrivals(slabs, call, level.depth, own);
    double sums[most_parts] = {};
    if (!slabs.plan.counts_paths || !sum_rows(slabs, slabs.plan.behind, call, own, 0, sums)) return;
    double* paths = own_paths(slabs, call.place);
#pragma unroll
    for (int part = 0; part < most_parts; ++part) {
      if ((own >> part & 1) != 0) paths[part * warp_size] = sums[part];
      if (sums[part] >= too_many_paths) slabs.has_overflowed[call.slab] = 1;
    }
  });
  if (lane_of_warp() == 0 && pairs > 0) add_to(slabs.pairs_at[level.depth], pairs);
}

/// Makes the heads due. Eight threads take one of them, and each a word of its marks.
static __global__ void __launch_bounds__(level_threads)
    spread(const __grid_constant__ Slabs slabs, const Level level) {
  await_turn();
  constexpr int words = warp_size / 4;
  const GraphArcs& arcs = slabs.plan.ahead;
  const int word = lane_of_warp() % words;
  for_calls(slabs, level, [&](const Call& call) {
    const unsigned own =
        reinterpret_cast<const unsigned*>(slabs.visitors)[call.entry * words + word];
    if (call.member == 0 && lane_of_warp() < words) {
      atomicOr(reinterpret_cast<unsigned*>(slabs.seen) + std::int64_t{call.place} * words + word,
               own);
    }
    if (level.depth == slabs.plan.hops || own == 0) return;
    const std::int64_t end = arcs.starts[call.vertex + 1];
#pragma unroll 4
    for (auto arc = arcs.starts[call.vertex] + call.member * 4 + lane_of_warp() / words; arc < end;
         arc += call.members * 4) {
      const std::int64_t place = call.slab_start() + __ldg(arcs.heads + arc);
      unsigned* reached = reinterpret_cast<unsigned*>(slabs.reached) + place * words + word;
      if ((own & ~__ldcg(reached)) == 0) continue;
      atomicOr(reached, own);
      slabs.is_due[place] = 1;
    }
  });
}

/// Turns the paths of a vertex into (1 + passing) / paths, which is what those before it sum.
/// Searches that have left a head have been there, one level deeper.
static __global__ void __launch_bounds__(level_threads)
    pass_back(const __grid_constant__ Slabs slabs, const Level level, bool is_deepest) {
  await_turn();
  for_calls(slabs, level, [&](const Call& call) {
    if (slabs.has_overflowed[call.slab] != 0) return;
    const unsigned own = slabs.visitors[call.own_entry()];
    double sums[most_parts] = {};
    if (is_deepest ? call.member > 0 : !sum_rows(slabs, slabs.plan.ahead, call, own, ~0U, sums))
      return;
    double* row = own_paths(slabs, call.place);
    double paths[most_parts];
#pragma unroll
    for (int part = 0; part < most_parts; ++part) {
      paths[part] = (own >> part & 1) != 0 ? row[part * warp_size] : 1;
    }
    double passing = 0;
#pragma unroll
    for (int part = 0; part < most_parts; ++part) {
      passing += paths[part] * sums[part];
      if ((own >> part & 1) != 0) row[part * warp_size] = 1 / paths[part] + sums[part];
    }
    passing = across_warp(passing);
    if (lane_of_warp() == 0 && passing > 0) {
      add_to(slabs.tallies[call.vertex].passing, FixedSum::of(passing));
    }
  });
}

/// Takes the visits of `level`, which may span several, out of the marks.
static __global__ void leave(const __grid_constant__ Slabs slabs, const Level level) {
  await_turn();
  constexpr int words = warp_size / 8;
  using Word = unsigned long long;
  const std::int64_t count = std::int64_t{level.ordinary()} + level.hubs();
  for (auto index = thread_in_grid(); index < count * words; index += threads_in_grid()) {
    const std::int64_t visit = index / words;
    const std::int64_t entry = visit < level.ordinary()
                                   ? level.begin.ordinary + visit
                                   : slabs.log_size - level.end.hubs + (visit - level.ordinary());
    const std::int64_t word = std::int64_t{slabs.visited[entry]} * words + index % words;
    const Word own = reinterpret_cast<const Word*>(slabs.visitors)[entry * words + index % words];
    if (own == 0) continue;
    atomicAnd(reinterpret_cast<Word*>(slabs.seen) + word, ~own);
    reinterpret_cast<Word*>(slabs.reached)[word] = 0;
  }
}

}  // namespace gapless::cuda
