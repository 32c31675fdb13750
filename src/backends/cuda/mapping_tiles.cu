// Carries out kernels/mapping_tiles.hpp, with one block on each multiprocessor as a worker. Blocks
// meet only through two counters for each step.
#include "backends/cuda/tile_exchange.cuh"

namespace gapless::cuda {
namespace {

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

/// One thread calls this.
template <class T>
__device__ void fetch_round(const TileJob<T>& job, WorkerRoom& room, const TileRound& round,
                            int at) {
  constexpr int pack = TileJob<T>::pack;
  WorkerRoom::Stage& stage = room.stage[at];
  const bool is_exchanged = job.tiles.steps > 0;
  const std::int64_t first = (round.step * job.tiles.step_packs + round.first_pack) * pack;
  int packs = round.packs;
  if (!is_exchanged && packs > 0 &&
      first + packs * pack > job.count) {  // The vector ends within a pack.
    --packs;
    for (int index = packs * pack; first + index < job.count; ++index) {
      reinterpret_cast<T*>(stage.values)[index] = job.values[first + index];
    }
  }
  const int value_bytes = packs * tiling::pack_bytes;
  const int slot_bytes = (round.packs * pack * sizeof(std::uint16_t) + 15) / 16 * 16;
  const Barrier fetched = room.fetched(at);
  room.round[at] = round;
  fetched.arrive_expecting(value_bytes + slot_bytes);
  if (slot_bytes > 0)
    stream_in_bulk(shared_address(stage.slots), job.tiles.slots + first, slot_bytes, fetched);
  if (packs == 0) return;
  if (is_exchanged) {
    copy_in_bulk(shared_address(stage.values), job.buffer_of(round.step) + round.first_pack,
                 value_bytes, fetched);
  } else {
    stream_in_bulk(shared_address(stage.values), job.values + first, value_bytes, fetched);
  }
}

template <class T>
__device__ void fetch_rounds(const TileJob<T>& job, WorkerRoom& room, int count) {
  const int lane = threadIdx.x % warp_size;
  const TileRound* rounds = job.tiles.rounds + job.tiles.first_rounds[blockIdx.x];
  TileRound next = rounds[min(lane, count - 1)];
  int ready_steps = job.tiles.steps > 0 ? 0 : 1;
  for (int base = 0; base < count; base += warp_size) {
    const TileRound held = next;
    next = rounds[min(base + warp_size + lane, count - 1)];
    for (int index = base; index < min(count, base + warp_size); ++index) {
      const TileRound round = from_lane(held, index - base);
      if (lane > 0) continue;
      if (round.step == ready_steps) {
        await_all_workers(job.posted + ready_steps++);
        asm volatile("fence.proxy.async.global;" ::: "memory");
      }
      const int at = index % WorkerRoom::stages;
      if (index >= WorkerRoom::stages) room.emptied(at).wait(index / WorkerRoom::stages - 1);
      fetch_round(job, room, round, at);
    }
  }
}

template <bool IsSum, class T>
__device__ void add_rounds(const TileJob<T>& job, WorkerRoom& room, int count, T* slots) {
  using Job = TileJob<T>;
  const Fold fold = IsSum ? Fold::sum : job.fold;
  for (unsigned index = 0; index < count; ++index) {
    const unsigned at = index % WorkerRoom::stages;
    room.fetched(at).wait(index / WorkerRoom::stages);
    const TileRound round = room.round[at];
    const auto values =
        reinterpret_cast<const typename Job::Values*>(room.stage[at].values)[threadIdx.x];
    const auto places =
        reinterpret_cast<const typename Job::Places*>(room.stage[at].slots)[threadIdx.x];
    asm volatile("bar.sync 1, %0;" ::"n"(adders) : "memory");
    if (threadIdx.x == 0) {
      room.emptied(at).arrive();
      if (round.ends_step) atomicAdd(job.taken + round.step, 1);
    }
    if (threadIdx.x >= round.packs) continue;
    // No two values of a round have one slot, so all can be read before any is written.
    T totals[Job::pack];
    bool counts[Job::pack];
    for (int part = 0; part < Job::pack; ++part) {
      counts[part] = places.at[part] != tiling::unused && !folds::is_hole(values.at[part]);
      totals[part] = counts[part] ? slots[places.at[part]] : 0;
    }
    for (int part = 0; part < Job::pack; ++part) {
      const T total = folds::combine(fold, totals[part], folds::term<T>(fold, values.at[part]));
      if (counts[part]) slots[places.at[part]] = total;
    }
  }
}

#endif

template <class T>
__global__ void __launch_bounds__(worker_threads, 1)
    fold_tiles(const __grid_constant__ TileJob<T> job) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ WorkerRoom rooms[];
  await_turn();
  const Tiles& tiles = job.tiles;
  WorkerRoom& room = rooms[0];
  auto* ordered = reinterpret_cast<T*>(rooms + 1);
  T* slots = ordered + (tiles.steps > 0 ? tiling::staged_packs(gridDim.x) * TileJob<T>::pack : 0);
  const int rounds = tiles.first_rounds[blockIdx.x + 1] - tiles.first_rounds[blockIdx.x];
  if (threadIdx.x == 0) {
    for (int index = 0; index < 2 * WorkerRoom::stages; ++index) room.barrier(index).create(1);
    room.ordered().create(orderers + 1);
    room.sent().create(orderers);
  }
  for (int slot = threadIdx.x; slot < tiles.most_slots; slot += worker_threads) {
    slots[slot] = folds::identity<T>(job.fold);
  }
  __syncthreads();
  if (threadIdx.x < adders) {
    job.fold == Fold::sum ? add_rounds<true>(job, room, rounds, slots)
                          : add_rounds<false>(job, room, rounds, slots);
  } else if (threadIdx.x < adders + orderers) {
    post_chunks(job, room, ordered);
  } else if (threadIdx.x < adders + orderers + warp_size) {
    fetch_rounds(job, room, rounds);
  } else if (threadIdx.x % warp_size == 0) {
    signal_posts(job, room);
  }
  constexpr int ahead = 8;
  const int end = tiles.first_runs[blockIdx.x + 1];
  int run = tiles.first_runs[blockIdx.x] + threadIdx.x;
  __syncthreads();
  for (; run < end; run += ahead * worker_threads) {
    TileRun runs[ahead];
#pragma unroll
    for (int index = 0; index < ahead; ++index)
      runs[index] = tiles.runs[min(run + index * worker_threads, end - 1)];
#pragma unroll
    for (int index = 0; index < ahead; ++index) {
      const int at = run + index * worker_threads;
      if (at < end) job.totals[at] = runs[index].total(job.fold, slots);
    }
  }
#endif
}

template <class T>
void launch_workers(Gpu& gpu, TileJob<T> job) {
  const Tiles& tiles = job.tiles;
  const int staged = tiles.steps > 0 ? tiling::staged_packs(tiles.workers) : 0;
  const Grid grid{tiles.workers, worker_threads,
                  sizeof(WorkerRoom) + staged * tiling::pack_bytes + tiles.most_slots * sizeof(T)};
  if (tiles.steps == 0) return gpu.launch(fold_tiles<T>, grid, job);
  // Blocks wait for each other, so all must run at once, whatever else uses the GPU.
  gpu.zero(job.posted, tiles.steps * tiling::pack_bytes);
  void* arguments[] = {&job};
  check(cudaFuncSetAttribute(fold_tiles<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(gpu.most_shared_bytes())));
  check(cudaLaunchCooperativeKernel(fold_tiles<T>, tiles.workers, grid.threads, arguments,
                                    grid.shared_bytes, gpu.stream()));
}

template <class T>
void fold_vectors(Gpu& gpu, const Tiles& tiles, const Reduction& reduction) {
  const Batch& batch = reduction.batch;
  const std::int64_t buffer_packs = buffer_count * tiles.step_packs;
  auto* buffers = gpu.scratch<typename TileJob<T>::Values>(buffer_packs + tiles.steps);
  auto* counters = reinterpret_cast<unsigned*>(buffers + buffer_packs);
  for (std::int64_t vector = 0; vector < batch.vectors; ++vector) {
    const T* values = static_cast<const T*>(batch.values) + vector * batch.sources;
    Buffer<T> aligned;
    if (reinterpret_cast<std::uintptr_t>(values) % tiling::pack_bytes != 0) {
      aligned = Buffer<T>(gpu, batch.sources);
      check(cudaMemcpyAsync(aligned.data(), values, batch.sources * sizeof(T),
                            cudaMemcpyDeviceToDevice, gpu.stream()));
      values = aligned.data();
    }
    launch_workers<T>(gpu, {tiles, reduction.fold, values, batch.sources,
                            static_cast<double*>(reduction.totals) + vector * tiles.run_count,
                            buffers, counters, counters + tiles.steps});
  }
}

}  // namespace

TileLimits limits_of_tiles(const Gpu& gpu) {
  if (!gpu.has_warpgroups()) return {0, 0};
  return {std::min(gpu.multiprocessors(), orderers),
          static_cast<std::int64_t>(gpu.most_shared_bytes() - sizeof(WorkerRoom))};
}

void fold_tiles_in_shared_memory(Gpu& gpu, const Tiles& tiles, const Reduction& reduction) {
  if (reduction.batch.type == ValueType::float32) {
    fold_vectors<float>(gpu, tiles, reduction);
  } else {
    fold_vectors<double>(gpu, tiles, reduction);
  }
}

}  // namespace gapless::cuda
