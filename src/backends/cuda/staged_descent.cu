// Descent with a batch of 1. An epoch is a chain of thousands of rounds that each wait for the one
// before, so a round must never wait for global memory: a tile's lines are staged in shared memory,
// and its samples are fetched several rounds ahead. A few threads share each sample, and keep a
// row's line in registers for as long as the rounds hand them the same row.
#include "backends/cuda/hashed.cuh"

namespace gapless::cuda {
namespace {

constexpr int ahead = 6;

template <int Lanes>
struct Stage {
  static constexpr int most_lines = SampleTile::most_lines(4 * Lanes);
  /// A seat that a round leaves empty steps on a spare line of zeros, so that no round branches.
  static constexpr int with_spares = most_lines + SampleTile::most_rows(4 * Lanes);

  float4 quads[with_spares][Lanes];
  float kept[with_spares];
  std::uint32_t round_starts[most_lines + 2 * ahead];  ///< Padded with empty rounds.

  __device__ static unsigned lane() { return threadIdx.x % Lanes; }
  __device__ static unsigned seat() { return threadIdx.x / Lanes; }
  __device__ static unsigned spare() { return most_lines + seat(); }

  __device__ void load(const Epoch& epoch, const SampleTile& tile, float rate) {
    const std::int32_t* numbers = epoch.tile_lines + tile.first_line;
#pragma unroll 4
    for (int line = seat(); line < tile.lines; line += blockDim.x / Lanes) {
      quads[line][lane()] = quad_or_zero(epoch, numbers[line], lane());
      if (lane() == 0) kept[line] = epoch.kept(numbers[line], rate);
    }
    quads[spare()][lane()] = {};
    if (lane() == 0) kept[spare()] = 0;
    for (int round = threadIdx.x; round <= tile.rounds + 2 * ahead; round += blockDim.x) {
      round_starts[round] = epoch.round_starts[tile.first_round + min(round, tile.rounds)];
    }
  }

  __device__ void store(const Epoch& epoch, const SampleTile& tile) const {
    if (4 * lane() >= epoch.lines.rank) return;
#pragma unroll 4
    for (int line = seat(); line < tile.lines; line += blockDim.x / Lanes) {
      quad_at(epoch.line(epoch.tile_lines[tile.first_line + line]), lane()) = quads[line][lane()];
    }
  }
};

/// A `TileSample` in two registers.
struct Packed {
  uint2 words;

  [[nodiscard]] __device__ unsigned row() const { return words.x & 0xffff; }
  [[nodiscard]] __device__ unsigned column() const { return words.x >> 16; }
  [[nodiscard]] __device__ float value() const { return __uint_as_float(words.y); }
};

/// One thread's four places of the sample that it shares.
template <int Lanes>
struct Stepper {
  Stage<Lanes>& stage;
  float rate;
  float4 left{};
  float left_kept = 0;
  bool holds_row = false;

  __device__ void step(Packed sample, Packed next) {
    float4& row = stage.quads[sample.row()][stage.lane()];
    float4& column = stage.quads[sample.column()][stage.lane()];
    const float4 right = column;
    const float right_kept = stage.kept[sample.column()];
    if (!holds_row) {
      left = row;
      left_kept = stage.kept[sample.row()];
    }
    const float length = rate * (sample.value() - across_lanes<Lanes>(dot(left, right)));
    column = mix(right_kept, right, length, left);
    left = mix(left_kept, left, length, right);
    holds_row = next.row() == sample.row();
    if (!holds_row) row = left;
  }
};

template <int Lanes>
__device__ void take_rounds(Stage<Lanes>& stage, const Epoch& epoch, const SampleTile& tile,
                            float rate) {
  const auto* samples = reinterpret_cast<const uint2*>(epoch.samples + tile.first_sample);
  const auto fetch = [&](int round) {
    const unsigned index = stage.round_starts[round] + stage.seat();
    Packed sample{{stage.spare() << 16 | stage.spare(), 0}};
    if (index < stage.round_starts[round + 1]) sample.words = __ldg(samples + index);
    return sample;
  };

  Stepper<Lanes> stepper{stage, rate};
  Packed coming[ahead];
#pragma unroll
  for (int turn = 0; turn < ahead; ++turn) coming[turn] = fetch(turn);
  for (int first = 0; first < tile.rounds; first += ahead) {
    Packed present[ahead];
#pragma unroll
    for (int turn = 0; turn < ahead; ++turn) {
      present[turn] = coming[turn];
      coming[turn] = fetch(first + ahead + turn);
    }
#pragma unroll
    for (int turn = 0; turn < ahead; ++turn) {
      stepper.step(present[turn], turn + 1 < ahead ? present[turn + 1] : coming[0]);
      __syncthreads();
    }
  }
}

template <int Lanes>
__global__ void __launch_bounds__(1024) descend_parts(Epoch epoch) {
  extern __shared__ float4 shared_quads[];
  await_turn();
  auto& stage = *reinterpret_cast<Stage<Lanes>*>(shared_quads);
  const int part = blockIdx.x;
  const float rate = epoch.rates[part];
  if (rate == 0) return;
  for (const SampleTile tile : epoch.tiles_of(part)) {
    stage.load(epoch, tile, rate);
    __syncthreads();
    take_rounds(stage, epoch, tile, rate);
    stage.store(epoch, tile);
    __syncthreads();
  }
}

}  // namespace

void descend_staged(Gpu& gpu, const Epoch& epoch) {
  constexpr int fewest_threads = 128;  // To stage the lines.
  with_lanes(epoch.lines.width, [&]<int Lanes>(std::integral_constant<int, Lanes>) {
    const int threads =
        std::max<int>(round_up(epoch.widest_round * Lanes, warp_size), fewest_threads);
    gpu.launch(descend_parts<Lanes>, {epoch.parts, threads, sizeof(Stage<Lanes>)}, epoch);
  });
}

}  // namespace gapless::cuda
