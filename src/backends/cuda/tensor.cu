#include "backends/cuda/tensor.cuh"

#include "kernels/tensor.hpp"

namespace gapless::cuda {
namespace {

using namespace tensor_steps;

static_assert(places_per_group == warp_size);

template <class Step>
__global__ void take_places(const __grid_constant__ Step step, std::int64_t count, unsigned* all) {
  await_turn();
  unsigned bits = 0;
#pragma unroll 4
  for (auto at = thread_in_grid(); at < count; at += threads_in_grid()) bits |= step(at);
  bits = __reduce_or_sync(whole_warp, bits);
  if (bits != 0 && threadIdx.x % warp_size == 0) atomicOr(all, bits);
}

/// The sum of `count` over the threads before this one.
__device__ unsigned sum_of_earlier(unsigned count) {
  __shared__ unsigned of_warp[groups_per_tile / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  unsigned sum = count;
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(whole_warp, sum, distance);
    if (lane >= distance) sum += earlier;
  }
  __syncthreads();
  if (lane == warp_size - 1) of_warp[threadIdx.x / warp_size] = sum;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / warp_size; ++warp) sum += of_warp[warp];
  return sum - count;
}

/// A block takes a tile. A warp marks a group at a time, and each lane keeps one of them.
template <class Step>
__global__ void mark_tiles(const __grid_constant__ Step step, std::int64_t places,
                           MarkGroup* groups, MarkCounts* tiles) {
  await_turn();
  const unsigned lane = threadIdx.x % warp_size;
  const std::int64_t first = (thread_in_grid() - lane) * places_per_group + lane;
  MarkGroup own{};
  for (int turn = 0; turn < warp_size; ++turn) {
    const std::int64_t place = first + turn * places_per_group;
    const Mark mark = place < places ? step(place) : Mark{};
    for (int level = 0; level < levels; ++level) {
      const unsigned is_set = __ballot_sync(whole_warp, mark.is_set[level]);
      const unsigned is_adjacent = __ballot_sync(whole_warp, mark.is_adjacent[level]);
      if (lane != turn) continue;
      own.is_set[level] = is_set;
      own.is_adjacent[level] = is_adjacent;
    }
  }
  for (int level = 0; level < levels; ++level) {
    const int count = count_bits(own.is_set[level]);
    own.earlier[level] = sum_of_earlier(count);
    if (threadIdx.x == blockDim.x - 1) tiles[blockIdx.x].on[level] = own.earlier[level] + count;
  }
  groups[thread_in_grid()] = own;
}

/// Each lane fetches a group, and the warp takes them in turn.
template <class Step>
__global__ void take_marks(Step step, Marks marks, int level) {
  await_turn();
  const unsigned lane = threadIdx.x % warp_size;
  const std::int64_t first = (thread_in_grid() - lane) * places_per_group + lane;
  const MarkGroup& own = marks.groups[thread_in_grid()];
  const unsigned own_set = own.is_set[level];
  const unsigned own_adjacent = own.is_adjacent[level];
  if (!__any_sync(whole_warp, own_set != 0)) return;
  std::int64_t number = marks.count_before(level, first - lane);
#pragma unroll 8
  for (int turn = 0; turn < warp_size; ++turn) {
    const unsigned is_set = __shfl_sync(whole_warp, own_set, turn);
    const unsigned is_adjacent = __shfl_sync(whole_warp, own_adjacent, turn);
    if ((is_set >> lane & 1) != 0) {
      step(number + count_bits(is_set & ((1U << lane) - 1)), first + turn * places_per_group,
           (is_adjacent >> lane & 1) != 0);
    }
    number += count_bits(is_set);
  }
}

constexpr int tally_threads = 256;

__global__ void tally_runs(RunList list, Tally* parts) {
  __shared__ __align__(16) std::byte room[tally_threads * sizeof(Tally)];
  auto* of_thread = reinterpret_cast<Tally*>(room);
  await_turn();
  Tally own;
#pragma unroll 4
  for (auto run = thread_in_grid(); run <= list.runs; run += threads_in_grid()) list(run, own);
  of_thread[threadIdx.x] = own;
  for (unsigned half = tally_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) of_thread[threadIdx.x].add(of_thread[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) parts[blockIdx.x] = of_thread[0];
}

class GpuTensors final : public TensorKernels {
 public:
  explicit GpuTensors(Gpu& gpu) : gpu_(gpu) {}

  unsigned for_each(std::int64_t count, const Plain& step) override {
    Buffer<unsigned> bits(gpu_, 1);
    bits.zero();
    std::visit(
        [&]<class Step>(const Step& take) {
          gpu_.launch(take_places<Step>, gpu_.striding(count), take, count, bits.data());
        },
        step);
    return bits.download()[0];
  }

  bool sort(const Sorting& sorting) override { return sort_words(gpu_, sorting); }

  void mark(std::int64_t places, const Marking& step, MarkGroup* groups,
            MarkCounts* tiles) override {
    std::visit(
        [&]<class Step>(const Step& take) {
          gpu_.launch(mark_tiles<Step>, by_tiles(places), take, places, groups, tiles);
        },
        step);
  }

  void for_marks(const Marks& marks, int level, const OnMarks& step) override {
    std::visit(
        [&]<class Step>(const Step& take) {
          gpu_.launch(take_marks<Step>, by_tiles(marks.places), take, marks, level);
        },
        step);
  }

  Tally tally(const RunList& list) override {
    const Grid grid = gpu_.striding(list.runs + 1, tally_threads);
    const Buffer<Tally> parts(gpu_, grid.blocks);
    gpu_.launch(tally_runs, grid, list, parts.data());
    Tally whole;
    for (const Tally& part : parts.download()) whole.add(part);
    return whole;
  }

 private:
  static Grid by_tiles(std::int64_t places) {
    return {ceil_div(places, places_per_tile), groups_per_tile};
  }

  Gpu& gpu_;
};

}  // namespace

std::shared_ptr<TensorKernels> make_tensors(Gpu& gpu) {
  return std::make_shared<GpuTensors>(gpu);
}

}  // namespace gapless::cuda
