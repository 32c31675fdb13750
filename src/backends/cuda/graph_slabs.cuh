// The memory of many searches. Sources are dealt into slabs of up to 256, and a warp serves a
// vertex for a whole slab: its thread t has the sources t, t + 32 and so on, as the bits of a byte.
#pragma once

#include "backends/cuda/find_line.cuh"
#include "backends/cuda/reduce.cuh"
#include "kernels/graph_search.hpp"

namespace gapless::cuda {

constexpr int most_parts = 8;  ///< Sources of one thread.
constexpr int level_warps = 8;
constexpr int level_threads = level_warps * warp_size;

/// A place is a vertex in a slab: `slab * vertices + vertex`. Between batches `reached`, `seen`
/// and `is_due` are all zero.
struct Slabs {
  SearchPlan plan;
  int parts;
  std::uint8_t* reached;  ///< A byte for each thread at each place.
  std::uint8_t* seen;     ///< The same, without the level that is being entered.
  std::uint8_t* is_due;   ///< For each place.
  double* paths;          ///< `parts` rows of a warp's width at each place.
  /// The log of visits, level after level. Those to hubs are written from its far end.
  std::uint32_t* visited;
  std::uint8_t* visitors;  ///< A byte for each thread at each visit.
  std::int64_t log_size;
  const std::int32_t* sources;
  std::uint8_t* has_overflowed;  ///< For each slab.
  VertexTally* tallies;
  std::uint64_t* pairs_at;
};

struct LogEnds {
  unsigned ordinary = 0;
  unsigned hubs = 0;
};

struct Level {
  int depth;
  LogEnds begin;
  LogEnds end;

  [[nodiscard]] constexpr unsigned hubs() const { return end.hubs - begin.hubs; }
  [[nodiscard]] constexpr unsigned ordinary() const { return end.ordinary - begin.ordinary; }
  /// The ordinary visits of one block.
  [[nodiscard]] constexpr std::int64_t run() const {
    return level_warps * (ordinary() < 1 << 16 ? 1 : 8);
  }
  [[nodiscard]] constexpr Grid grid() const {
    return {hubs() + ceil_div(ordinary(), run()), level_threads};
  }
};

__device__ inline void add_to(std::uint64_t& sum, std::uint64_t term) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), term);
}

__device__ inline void add_to(FixedSum& sum, const FixedSum& term) {
  const std::uint64_t before =
      atomicAdd(reinterpret_cast<unsigned long long*>(&sum.fraction), term.fraction);
  add_to(sum.whole, term.whole + (before + term.fraction < before ? 1 : 0));
}

/// A warp's share in a visit. All warps of a block share one to a hub.
struct Call {
  std::int64_t entry;  ///< In the log.
  std::uint32_t place;
  std::uint32_t slab;
  std::int32_t vertex;
  int member;
  int members;

  __device__ std::int64_t own_mark() const {
    return std::int64_t{place} * warp_size + lane_of_warp();
  }
  __device__ std::int64_t own_entry() const { return entry * warp_size + lane_of_warp(); }
  __device__ std::int64_t slab_start() const { return place - vertex; }
};

/// The grid has a block for each visit to a hub, and then one for each run of the others. So the
/// blocks that run together are in the same slab, and find each other's rows in the cache.
template <class Take>
__device__ void for_calls(const Slabs& slabs, const Level& level, Take take) {
  const int warp = static_cast<int>(threadIdx.x / warp_size);
  const bool is_hub = blockIdx.x < level.hubs();
  const std::int64_t first = level.begin.ordinary + (blockIdx.x - level.hubs()) * level.run();
  const std::int64_t end = is_hub ? slabs.log_size - (level.begin.hubs + blockIdx.x)
                                  : min(first + level.run(), std::int64_t{level.end.ordinary});
  const std::uint32_t vertices = slabs.plan.ahead.vertices;
  for (std::int64_t entry = is_hub ? end - 1 : first + warp; entry < end; entry += level_warps) {
    const std::uint32_t place = slabs.visited[entry];
    const std::uint32_t slab = place / vertices;
    take(Call{entry, place, slab, static_cast<std::int32_t>(place - slab * vertices),
              is_hub ? warp : 0, is_hub ? level_warps : 1});
  }
}

}  // namespace gapless::cuda
