// What the warps of one worker of kernels/mapping_tiles.hpp share. It needs Hopper's bulk copies.
#pragma once

#include "backends/cuda/mapping.cuh"
#include "backends/cuda/warpgroup.cuh"

namespace gapless::cuda {

/// A block's threads, in this order: those that add rounds to the slots, those that order and post
/// chunks, a warp that fetches rounds, and a warp that signals posts.
constexpr int adders = tiling::round_packs;
constexpr int packs_per_orderer = 4;
constexpr int orderers = tiling::chunk_packs / packs_per_orderer;
constexpr int worker_threads = adders + orderers + 2 * warp_size;

/// With fewer, workers wait for each other; more no longer stay in L2.
constexpr int buffer_count = 5;

template <class T>
struct TileJob {
  static constexpr int pack = tiling::pack_bytes / sizeof(T);
  using Values = Several<T, pack>;
  using Places = Several<std::uint16_t, pack>;

  Tiles tiles;
  Fold fold;
  const T* values;  ///< Aligned to a pack.
  std::int64_t count;
  double* totals;
  Values* buffers;   ///< Used by the steps in turn.
  unsigned* posted;  ///< For each step, the workers that have posted their chunk.
  unsigned* taken;   ///< And those that have read what they were sent.

  __device__ Values* buffer_of(int step) const {
    return buffers + static_cast<unsigned>(step) % buffer_count * tiles.step_packs;
  }
};

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

/// The start of a worker's shared memory. The ordered chunk and the slots follow.
struct alignas(128) WorkerRoom {
  static constexpr int stages = 4;
  struct Stage {
    uint4 values[tiling::round_packs];
    uint2 slots[tiling::round_packs];
  };

  Stage stage[stages];
  TileRound round[stages];
  std::uint64_t barriers[2 * stages + 2];

  __device__ Barrier barrier(int index) const { return {shared_address(barriers + index)}; }
  __device__ Barrier fetched(int at) const { return barrier(at); }
  __device__ Barrier emptied(int at) const { return barrier(stages + at); }
  __device__ Barrier ordered() const { return barrier(2 * stages); }
  __device__ Barrier sent() const { return barrier(2 * stages + 1); }
};

/// Unlike an acquiring load, this does not hold the thread up until its result is used.
__device__ inline unsigned peek(const unsigned* counter) {
  return *static_cast<const volatile unsigned*>(counter);
}

__device__ inline void await_all_workers(const unsigned* counter) {
  unsigned arrived = 0;
  do {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(arrived) : "l"(counter) : "memory");
  } while (arrived < gridDim.x);
}

/// As `copy_in_bulk`, for data that is read once and should push nothing else out of L2.
__device__ inline void stream_in_bulk(unsigned to, const void* from, int bytes, Barrier arrival) {
  asm volatile(
      "{ .reg .b64 policy;\n"
      "createpolicy.fractional.L2::evict_first.b64 policy;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
      " [%0], [%1], %2, [%3], policy; }" ::"r"(to),
      "l"(from), "r"(bytes), "r"(arrival.address)
      : "memory");
}

template <class Record>
__device__ Record from_lane(const Record& record, int lane, int width = warp_size) {
  return std::bit_cast<Record>(
      __shfl_sync(whole_warp, std::bit_cast<std::uint64_t>(record), lane, width));
}

}  // namespace gapless::cuda
