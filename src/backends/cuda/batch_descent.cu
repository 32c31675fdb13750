// Descent with any batch and rank. A batch reads lines that other threads of its round move, so a
// round has two phases: all new lines are found and set aside, and then all are written.
#include "backends/cuda/hashed.cuh"

namespace gapless::cuda {
namespace {

constexpr int most_threads = 1024;
// So many members of a batch are drawn at once, and so many of their lines loaded at once.
constexpr int drawn_at_once = 12;
constexpr int loaded_at_once = 4;

/// Some members of a batch. The threads that share its line each draw a few, and trade them.
template <int Lanes>
class Drawn {
 public:
  __device__ Drawn(const MiniBatch& batch, int first, int end) {
#pragma unroll
    for (int turn = 0; turn < turns; ++turn) {
      const int member = first + turn * Lanes + threadIdx.x % Lanes;
      cells_[turn] = batch[member < min(end, first + drawn_at_once) ? member : 0];
    }
  }

  [[nodiscard]] __device__ std::int32_t line(int index) const {
    return __shfl_sync(whole_warp, cells_[index / Lanes].line, index % Lanes, Lanes);
  }

  [[nodiscard]] __device__ float value(int index) const {
    return __shfl_sync(whole_warp, cells_[index / Lanes].value, index % Lanes, Lanes);
  }

 private:
  static constexpr int turns = ceil_div(drawn_at_once, Lanes);
  CrossingLine cells_[turns];
};

/// This thread's share of a dot product, apart from `quad`. Only very wide lines have any.
template <int Lanes>
__device__ float rest_of_dot(const Epoch& epoch, std::int32_t one, std::int32_t other, int quad) {
  float sum = 0;
  if constexpr (Lanes == warp_size) {
    for (int at = quad % Lanes; 4 * at < epoch.lines.rank; at += Lanes) {
      if (at != quad) sum += dot(quad_at(epoch.line(one), at), quad_at(epoch.line(other), at));
    }
  }
  return sum;
}

/// Four places of where the batch's line is to go. The whole warp calls it.
template <int Lanes>
__device__ float4 moved_quad(const Epoch& epoch, const MiniBatch& batch, float rate, int quad) {
  const float4 own = quad_or_zero(epoch, batch.line, quad);
  const float kept = epoch.kept(batch.line, rate);
  float4 pull{};
  for (int first = 0; first < epoch.batch; first += drawn_at_once) {
    const Drawn<Lanes> drawn(batch, first, epoch.batch);
#pragma unroll
    for (int group = 0; group < drawn_at_once; group += loaded_at_once) {
      if (first + group >= epoch.batch) break;
      float4 others[loaded_at_once];
#pragma unroll
      for (int index = 0; index < loaded_at_once; ++index) {
        others[index] = quad_or_zero(epoch, drawn.line(group + index), quad);
      }
#pragma unroll
      for (int index = 0; index < loaded_at_once; ++index) {
        const float share = dot(own, others[index]) +
                            rest_of_dot<Lanes>(epoch, batch.line, drawn.line(group + index), quad);
        const float error = drawn.value(group + index) - across_lanes<Lanes>(share);
        if (first + group + index < epoch.batch) pull = mix(1, pull, error, others[index]);
      }
    }
  }
  return mix(kept, own, rate, pull);
}

/// `aside` holds a line for each end of the round, and `numbers` says which it is.
template <int Lanes>
__device__ void take_round(const Epoch& epoch, const SampleTile& tile, int round, float rate,
                           float4* aside, std::int32_t* numbers) {
  const std::int32_t* start = epoch.round_starts + tile.first_round + round;
  const int first_end = 2 * start[0];
  const int ends = 2 * start[1] - first_end;
  const int quads = epoch.lines.width / 4;
  const int lane = threadIdx.x % Lanes;
  const int seats = blockDim.x / Lanes;
  // A warp stays together for its shuffles; seats beyond the round's end repeat the last one.
  for (int end = threadIdx.x / Lanes; end < round_up(ends, warp_size / Lanes); end += seats) {
    const MiniBatch batch = epoch.batch_at(tile, first_end + min(end, ends - 1));
    for (int quad = lane; quad < round_up(quads, Lanes); quad += Lanes) {
      const float4 moved = moved_quad<Lanes>(epoch, batch, rate, quad);
      if (end < ends && quad < quads) aside[end * quads + quad] = moved;
    }
    if (end < ends && lane == 0) numbers[end] = batch.line;
  }
  __syncthreads();
  for (int end = threadIdx.x / Lanes; end < ends; end += seats) {
    for (int quad = lane; quad < quads; quad += Lanes) {
      quad_at(epoch.line(numbers[end]), quad) = aside[end * quads + quad];
    }
  }
  __syncthreads();
}

/// Lines are set aside in `room` if they are too wide for shared memory.
template <int Lanes>
__global__ void __launch_bounds__(most_threads) descend_parts(Epoch epoch, float4* room) {
  constexpr int most_ends = 2 * SampleTile::most_rows(4 * Lanes);
  __shared__ float4 shared_aside[most_ends * Lanes];
  __shared__ std::int32_t numbers[most_ends];
  await_turn();
  const int part = blockIdx.x;
  const float rate = epoch.rates[part];
  if (rate == 0) return;
  float4* aside = Lanes < warp_size || room == nullptr
                      ? shared_aside
                      : room + std::int64_t{part} * 2 * epoch.widest_round * epoch.lines.width / 4;
  for (const SampleTile tile : epoch.tiles_of(part)) {
    for (int round = 0; round < tile.rounds; ++round) {
      take_round<Lanes>(epoch, tile, round, rate, aside, numbers);
    }
  }
}

}  // namespace

void descend_in_two_phases(Gpu& gpu, const Epoch& epoch) {
  const int width = epoch.lines.width;
  const int ends = 2 * epoch.widest_round;
  float4* room = width > SampleTile::widest_staged
                     ? gpu.scratch<float4>(std::int64_t{epoch.parts} * ends * width / 4)
                     : nullptr;
  with_lanes(width, [&]<int Lanes>(std::integral_constant<int, Lanes>) {
    const int threads = std::min<int>(round_up(ends * Lanes, warp_size), most_threads);
    gpu.launch(descend_parts<Lanes>, {epoch.parts, threads}, epoch, room);
  });
}

}  // namespace gapless::cuda
