// Descent with any batch and rank. A batch reads lines that other threads of its round move, so a
// round has two phases: all new lines are found and set aside, and then all are written.
#include "backends/cuda/hashed.cuh"

namespace gapless::cuda {
namespace {

constexpr int most_threads = 1024;
constexpr int in_flight = 4;  // Members of a batch whose loads overlap.

/// Four places of where the batch's line is to go. The whole warp calls it.
template <int Lanes>
__device__ float4 moved_quad(const Epoch& epoch, const MiniBatch& batch, float rate, int quad) {
  const int quads = epoch.lines.width / 4;
  const auto read = [&](std::int32_t line, int at) {
    return at < quads ? quad_at(epoch.line(line), at) : float4{};
  };
  const float4 own = read(batch.line, quad);
  float4 pull{};
  for (int first = 0; first < epoch.batch; first += in_flight) {
    CrossingLine cells[in_flight];
    float4 others[in_flight];
#pragma unroll
    for (int member = 0; member < in_flight; ++member) {
      cells[member] = batch[first + member < epoch.batch ? first + member : 0];
    }
#pragma unroll
    for (int member = 0; member < in_flight; ++member) {
      others[member] = read(cells[member].line, quad);
    }
#pragma unroll
    for (int member = 0; member < in_flight; ++member) {
      if (first + member >= epoch.batch) break;
      float estimate = dot(own, others[member]);
      if constexpr (Lanes == warp_size) {
        for (int at = quad % Lanes; at < quads; at += Lanes) {
          if (at != quad) estimate += dot(read(batch.line, at), read(cells[member].line, at));
        }
      }
      pull = mix(1, pull, cells[member].value - across_lanes<Lanes>(estimate), others[member]);
    }
  }
  return mix(epoch.kept(batch.line, rate), own, rate, pull);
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
