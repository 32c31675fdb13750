// The sending side of a worker: it orders chunks by owner, and posts their pieces.
#pragma once

#include "backends/cuda/tile_worker.cuh"

namespace gapless::cuda {

/// Half a warp copies a piece, since that is about its size.
constexpr int piece_lanes = warp_size / 2;
constexpr int piece_teams = orderers / piece_lanes;

/// What one thread holds of a chunk.
template <class T>
struct ChunkPart {
  using Job = TileJob<T>;

  typename Job::Values values[packs_per_orderer];
  typename Job::Places places[packs_per_orderer];
  TilePiece piece;  ///< A team's lanes hold the pieces that it is to copy.
  unsigned takers;  ///< In the first thread: how many were done with the chunk's buffer.

  __device__ void fetch(const Job& job, int step, int thread) {
    const std::int64_t chunk = std::int64_t{step} * gridDim.x + blockIdx.x;
    const std::int64_t first = chunk * tiling::chunk_packs + thread;
    const int owner = thread / piece_lanes + thread % piece_lanes * piece_teams;
    takers = gridDim.x;
    if (thread == 0 && step >= buffer_count) takers = peek(job.taken + step - buffer_count);
    piece = load_once(job.tiles.pieces + chunk * gridDim.x + min(owner, gridDim.x - 1));
#pragma unroll
    for (int index = 0; index < packs_per_orderer; ++index) {
      places[index] = load_once(reinterpret_cast<const typename Job::Places*>(job.tiles.places) +
                                first + index * orderers);
    }
    if ((chunk + 1) * tiling::chunk_packs * Job::pack <= job.count) {
#pragma unroll
      for (int index = 0; index < packs_per_orderer; ++index) {
        values[index] = load_once(reinterpret_cast<const typename Job::Values*>(job.values) +
                                  first + index * orderers);
      }
      return;
    }
#pragma unroll
    for (int index = 0; index < packs_per_orderer; ++index) {
      values[index] = load_several<Job::pack>(job.values, (first + index * orderers) * Job::pack,
                                              job.count, T{});
    }
  }
};

template <class T>
__device__ void post_chunks(const TileJob<T>& job, WorkerRoom& room, T* ordered) {
  const int thread = threadIdx.x - adders;
  const int lane = thread % piece_lanes;
  const auto* ordered_packs = reinterpret_cast<const uint4*>(ordered);
  ChunkPart<T> part;
  TilePiece held{};
  for (int step = -1; step < job.tiles.steps; ++step) {
    if (step > 0) room.sent().wait(step - 1);
    if (step >= 0) {
#pragma unroll
      for (int index = 0; index < packs_per_orderer; ++index) {
        for (int at = 0; at < TileJob<T>::pack; ++at) {
          const std::uint16_t place = part.places[index].at[at];
          if (place != tiling::unused) ordered[place] = part.values[index].at[at];
        }
      }
      held = part.piece;
      if (part.takers < gridDim.x) await_all_workers(job.taken + step - buffer_count);
      room.ordered().arrive();
    }
    if (step + 1 < job.tiles.steps) part.fetch(job, step + 1, thread);
    if (step < 0) continue;

    auto* buffer = reinterpret_cast<uint4*>(job.buffer_of(step));
    room.ordered().wait(step);
    for (int turn = 0; turn * piece_teams < gridDim.x; ++turn) {
      const TilePiece piece = from_lane(held, turn, piece_lanes);
      if (thread / piece_lanes + turn * piece_teams >= gridDim.x) continue;
#pragma unroll 1
      for (int at = lane; at < piece.packs; at += piece_lanes) {
        buffer[piece.posted_at + at] = ordered_packs[piece.first_pack + at];
      }
    }
    room.sent().arrive();
  }
}

/// One thread calls this, so that no orderer has to wait until its stores have arrived.
template <class T>
__device__ void signal_posts(const TileJob<T>& job, WorkerRoom& room) {
  room.ordered().arrive();
  for (int step = 0; step < job.tiles.steps; ++step) {
    room.sent().wait(step);
    room.ordered().arrive();  // Without it, the orderers could get two phases ahead.
    asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(job.posted + step) : "memory");
  }
}

}  // namespace gapless::cuda
