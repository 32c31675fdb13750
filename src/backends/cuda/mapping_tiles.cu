// Carries out kernels/mapping_tiles.hpp, with one block on each multiprocessor as a worker. Half of
// a block posts chunks, and the other half adds rounds to the slots. Blocks meet only through two
// counters for each step, and the buffers of a few steps are used in turn, so they stay in L2.
#include <cstdlib>

#include "backends/cuda/mapping.cuh"

namespace gapless::cuda {
namespace {

constexpr int half_block = tiling::round_packs;
constexpr int half_warps = half_block / warp_size;

template <class T>
struct TileJob {
  static constexpr int pack = tiling::pack_bytes / sizeof(T);
  using Values = Several<T, pack>;
  using Places = Several<std::uint16_t, pack>;

  Tiles tiles;
  Fold fold;
  const T* values;
  std::int64_t count;
  double* totals;
  Values* buffers;
  unsigned* posted;  ///< For each step, the workers that have posted their chunk.
  unsigned* taken;   ///< And those that have read what they were sent.
  int buffer_count;

  __device__ Values* buffer_of(int step) const {
    return buffers + step % buffer_count * tiles.step_packs;
  }
};

template <int Half>
__device__ void sync_half() {
  asm volatile("bar.sync %0, %1;" ::"n"(Half + 1), "n"(half_block) : "memory");
}

__device__ void await_all(const unsigned* counter) {
  unsigned arrived = 0;
  do {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(arrived) : "l"(counter) : "memory");
  } while (arrived < gridDim.x);
}

template <class T>
__device__ void post_chunks(const TileJob<T>& job, typename TileJob<T>::Values* ordered) {
  using Job = TileJob<T>;
  constexpr int packs = tiling::chunk_packs / half_block;
  const int thread = threadIdx.x - half_block;
  const int lane = thread % warp_size;
  const int warp = thread / warp_size;
  const int workers = gridDim.x;
  typename Job::Values values[packs];
  typename Job::Places places[packs];
  const auto fetch = [&](std::int64_t chunk) {
#pragma unroll
    for (int index = 0; index < packs; ++index) {
      const std::int64_t at = chunk * tiling::chunk_packs + index * half_block + thread;
      values[index] = load_several<Job::pack>(job.values, at * Job::pack, job.count, T{});
      places[index] = load_group<Reading::once>(
          reinterpret_cast<const typename Job::Places*>(job.tiles.places) + at);
    }
  };

  fetch(blockIdx.x);
  for (int step = 0; step < job.tiles.steps; ++step) {
    const std::int64_t chunk = std::int64_t{step} * workers + blockIdx.x;
    // Each lane holds one of the pieces that its warp is to post.
    const int owner = warp + lane * half_warps;
    const uint2 held =
        owner < workers
            ? __ldcs(reinterpret_cast<const uint2*>(job.tiles.pieces) + chunk * workers + owner)
            : uint2{};
    if (thread == warp_size && step >= job.buffer_count)
      await_all(job.taken + step - job.buffer_count);
#pragma unroll
    for (int index = 0; index < packs; ++index) {
      for (int part = 0; part < Job::pack; ++part) {
        const std::uint16_t place = places[index].at[part];
        if (place != tiling::unused) reinterpret_cast<T*>(ordered)[place] = values[index].at[part];
      }
    }
    if (step + 1 < job.tiles.steps) fetch(chunk + workers);
    sync_half<1>();
    typename Job::Values* buffer = job.buffer_of(step);
    for (int turn = 0; warp + turn * half_warps < workers; ++turn) {
      const auto piece = std::bit_cast<TilePiece>(
          uint2{__shfl_sync(whole_warp, held.x, turn), __shfl_sync(whole_warp, held.y, turn)});
#pragma unroll 1
      for (int at = lane; at < piece.packs; at += warp_size) {
        buffer[piece.posted_at + at] = ordered[piece.first_pack + at];
      }
    }
    sync_half<1>();
    if (thread == 0)
      asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(job.posted + step) : "memory");
  }
}

/// No two values of a round have one slot, so a pack's slots can all be read before any is written.
template <class T, int Size>
__device__ void add_pack(Fold fold, const Several<T, Size>& values,
                         const Several<std::uint16_t, Size>& places, T* slots) {
  T totals[Size];
  bool counts[Size];
  for (int part = 0; part < Size; ++part) {
    counts[part] = places.at[part] != tiling::unused && !folds::is_hole(values.at[part]);
    if (counts[part]) totals[part] = slots[places.at[part]];
  }
  for (int part = 0; part < Size; ++part) {
    if (!counts[part]) continue;
    slots[places.at[part]] =
        folds::combine(fold, totals[part], folds::term<T>(fold, values.at[part]));
  }
}

template <bool IsSum, class T>
__device__ void add_rounds(const TileJob<T>& job, T* slots) {
  using Job = TileJob<T>;
  constexpr int ahead = tiling::rounds_ahead;
  const Tiles& tiles = job.tiles;
  const bool is_exchanged = tiles.steps > 0;
  const int first = tiles.first_rounds[blockIdx.x];
  const int end = tiles.first_rounds[blockIdx.x + 1];
  const auto round_at = [&](int index) {
    return index < end ? tiles.rounds[index]
                       : TileRound{0, 0, static_cast<std::uint16_t>(tiles.steps)};
  };
  typename Job::Values values[ahead];
  typename Job::Places places[ahead];
  const auto fetch = [&](const TileRound& round, int into) {
    memset(&places[into], 0xff, sizeof places[into]);
    if (threadIdx.x >= round.packs) return;
    const std::int64_t at = round.first_pack + threadIdx.x;
    values[into] = is_exchanged
                       ? load_group<Reading::fresh>(job.buffer_of(round.step) + at)
                       : load_several<Job::pack>(job.values, at * Job::pack, job.count, T{});
    places[into] =
        load_group<Reading::once>(reinterpret_cast<const typename Job::Places*>(tiles.slots) +
                                  round.step * tiles.step_packs + at);
  };

  if (is_exchanged && threadIdx.x == 0) await_all(job.posted);
  sync_half<0>();
#pragma unroll
  for (int index = 0; index < ahead; ++index) fetch(round_at(first + index), index);
  TileRound next = round_at(first + ahead);
  int step = 0;
  int last_of_step = -1;
  for (int base = first; base < end; base += ahead) {
#pragma unroll
    for (int index = 0; index < ahead; ++index) {
      const TileRound after = round_at(base + index + ahead + 1);
      add_pack(IsSum ? Fold::sum : job.fold, values[index], places[index], slots);
      const bool begins_step = next.step != step;
      if (begins_step && next.step < tiles.steps && threadIdx.x == 0)
        await_all(job.posted + next.step);
      sync_half<0>();
      if (base + index == last_of_step && threadIdx.x == 0) atomicAdd(job.taken + step - 1, 1);
      if (begins_step) {
        step = next.step;
        last_of_step = base + index + ahead - 1;
      }
      fetch(next, index);
      next = after;
    }
  }
}

template <class T>
__global__ void __launch_bounds__(2 * half_block, 1)
    fold_tiles(const __grid_constant__ TileJob<T> job) {
  extern __shared__ uint4 shared[];
  await_turn();
  const Tiles& tiles = job.tiles;
  auto* slots =
      reinterpret_cast<T*>(shared + (tiles.steps > 0 ? tiling::staged_packs(gridDim.x) : 0));
  for (int slot = threadIdx.x; slot < tiles.most_slots; slot += blockDim.x) {
    slots[slot] = folds::identity<T>(job.fold);
  }
  __syncthreads();
  if (threadIdx.x >= half_block) {
    if (tiles.steps > 0) post_chunks(job, reinterpret_cast<typename TileJob<T>::Values*>(shared));
  } else if (job.fold == Fold::sum) {
    add_rounds<true>(job, slots);
  } else {
    add_rounds<false>(job, slots);
  }
  __syncthreads();
  const int end = tiles.first_runs[blockIdx.x + 1];
#pragma unroll 4
  for (int run = tiles.first_runs[blockIdx.x] + threadIdx.x; run < end; run += blockDim.x) {
    const TileRun held = tiles.runs[run];
    job.totals[run] = held.total(job.fold, slots);
  }
}

template <class T>
void fold_vectors(Gpu& gpu, const Tiles& tiles, const Reduction& reduction) {
  const Batch& batch = reduction.batch;
  const int buffer_count = std::getenv("RING") ? std::atoi(std::getenv("RING")) : 3;
  const int staged = tiles.steps > 0 ? tiling::staged_packs(tiles.workers) : 0;
  const Grid grid{tiles.workers, 2 * half_block,
                  staged * tiling::pack_bytes + tiles.most_slots * sizeof(T)};
  const std::int64_t buffer_packs = buffer_count * tiles.step_packs;
  auto* buffers = gpu.scratch<typename TileJob<T>::Values>(buffer_packs + tiles.steps);
  auto* counters = reinterpret_cast<unsigned*>(buffers + buffer_packs);
  for (std::int64_t vector = 0; vector < batch.vectors; ++vector) {
    TileJob<T> job{tiles,
                   reduction.fold,
                   static_cast<const T*>(batch.values) + vector * batch.sources,
                   batch.sources,
                   static_cast<double*>(reduction.totals) + vector * tiles.run_count,
                   buffers,
                   counters,
                   counters + tiles.steps,
                   buffer_count};
    if (tiles.steps == 0) {
      gpu.launch(fold_tiles<T>, grid, job);
      continue;
    }
    // Blocks wait for each other, so all must run at once, whatever else uses the GPU.
    gpu.zero(counters, tiles.steps * tiling::pack_bytes);
    void* arguments[] = {&job};
    check(cudaFuncSetAttribute(fold_tiles<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(gpu.most_shared_bytes())));
    check(cudaLaunchCooperativeKernel(fold_tiles<T>, tiles.workers, grid.threads, arguments,
                                      grid.shared_bytes, gpu.stream()));
  }
}

}  // namespace

void fold_tiles_in_shared_memory(Gpu& gpu, const Tiles& tiles, const Reduction& reduction) {
  if (reduction.batch.type == ValueType::float32) {
    fold_vectors<float>(gpu, tiles, reduction);
  } else {
    fold_vectors<double>(gpu, tiles, reduction);
  }
}

}  // namespace gapless::cuda
