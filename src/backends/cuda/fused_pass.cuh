// The kernel that a dense fit spends its time in. It has the shape of fused attention: for each
// tile, a product gives estimates, they are turned into weights in registers, and a second product
// multiplies the weights by the same tile of the other factor. No estimate reaches memory.
//
// A block has two warpgroups, each with 64 lines of its own. One thread streams tiles into a ring
// in shared memory. The warpgroups meet only at the ring's barriers, so while one turns estimates
// into weights, the other has the tensor cores.
#pragma once

#include "backends/cuda/half_pass.cuh"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/warpgroup.cuh"

namespace gapless::cuda {

template <class T>
struct FusedPass {
  HalfCells cells;
  Side side;
  Weights weights;
  const __half* other;  ///< In cores: 8 lines by 8 places, places first.
  const double* other_scale;
  int other_tiles;
  int segment_tiles;  ///< A block takes this many of them, and writes a part of its own.
  Lines<T> own;
  std::int64_t lines;
  float* parts;
  Meeting meeting;
  StepTotals* totals;
};

constexpr int fused_threads = 2 * warpgroup_size;
constexpr int widest_fused = 192;  // Beyond this, a thread runs out of registers.

struct Ring {
  static constexpr int cells_bytes = HalfCells::tile * HalfCells::tile * sizeof(__half);
  int width;

  [[nodiscard]] constexpr int blocks_per_multiprocessor() const { return width <= 64 ? 2 : 1; }
  [[nodiscard]] constexpr int stages() const { return width <= 64 ? 4 : 5; }
  [[nodiscard]] constexpr int other_bytes() const { return HalfCells::tile * width * 2; }
  [[nodiscard]] constexpr int stage_bytes() const { return other_bytes() + 2 * cells_bytes; }
  [[nodiscard]] constexpr int bytes() const { return stages() * (stage_bytes() + 16); }
};

/// One thread's share of the fused pass.
template <class T, int Width>
class FusedWorker {
  static constexpr int stages = Ring{Width}.stages();
  static constexpr int other_bytes = Ring{Width}.other_bytes();
  static constexpr int stage_bytes = Ring{Width}.stage_bytes();
  static constexpr int core_bytes = 128;
  static constexpr int eight_lines_bytes = Width / 8 * core_bytes;
  // A stage is refilled this many tiles after its use, which lets the warpgroups drift apart.
  static constexpr int lag = 2;

 public:
  __device__ FusedWorker(const FusedPass<T>& pass, unsigned memory) : pass_(pass), memory_(memory) {
    const unsigned blocks = ceil_div(pass.lines, HalfCells::block);
    block_ = blockIdx.x % blocks;
    segment_ = blockIdx.x / blocks;
    tiles_ = min(pass.segment_tiles, pass.other_tiles - segment_ * pass.segment_tiles);
  }

  /// Returns the sum of this thread's squared weights.
  template <bool HasEstimates>
  __device__ float run() {
    if (threadIdx.x == 0) start_ring();
    __syncthreads();
    unsigned own[Width / 16][4];
    if constexpr (HasEstimates) load_own(own);
    float sums[Width / 2] = {};
    for (int tile = 0; tile < tiles_; ++tile) {
      if (threadIdx.x == 0 && tile >= lag && tile - lag + stages < tiles_) {
        emptied(tile - lag).wait((tile - lag) / stages);
        fetch(tile - lag + stages);
      }
      __syncwarp();
      filled(tile).wait(tile / stages);
      unsigned weights[4][4];
      if constexpr (HasEstimates) {
        weigh_against_estimates(tile, own, weights);
      } else {
        load_cells(tile, weights);
      }
      add_weighted(tile, weights, sums);
      emptied(tile).arrive();
    }
    store(sums);
    return squares_;
  }

 private:
  [[nodiscard]] __device__ unsigned stage(int tile) const {
    return memory_ + tile % stages * stage_bytes;
  }
  [[nodiscard]] __device__ Barrier filled(int tile) const {
    return {memory_ + stages * stage_bytes + tile % stages * 16};
  }
  [[nodiscard]] __device__ Barrier emptied(int tile) const { return {filled(tile).address + 8}; }

  /// A thread has two lines, 8 apart, and in each of them two places out of every 8.
  [[nodiscard]] __device__ std::int64_t line(int which) const {
    return std::int64_t{block_} * HalfCells::block + threadIdx.x / warp_size * 16 +
           threadIdx.x % warp_size / 4 + 8 * which;
  }
  __device__ static int place(int core) { return 8 * core + threadIdx.x % 4 * 2; }

  __device__ void start_ring() const {
    for (int tile = 0; tile < stages; ++tile) {
      filled(tile).create(1);
      emptied(tile).create(fused_threads);
      if (tile < tiles_) fetch(tile);
    }
  }

  __device__ void fetch(int tile) const {
    const std::int64_t across = segment_ * pass_.segment_tiles + tile;
    filled(tile).arrive_expecting(stage_bytes);
    copy_in_bulk(stage(tile), pass_.other + across * HalfCells::tile * Width, other_bytes,
                 filled(tile));
    for (int group = 0; group < 2; ++group) {
      const std::int64_t along = 2 * block_ + group;
      const std::int64_t index = pass_.side == Side::rows
                                     ? along * pass_.cells.tiles_across + across
                                     : across * pass_.cells.tiles_across + along;
      copy_in_bulk(stage(tile) + other_bytes + group * Ring::cells_bytes,
                   pass_.cells.data + index * HalfCells::tile * HalfCells::tile, Ring::cells_bytes,
                   filled(tile));
    }
  }

  // Estimates that meet cells must share their scale. Directions may be of any size, and as lines
  // do not mix, each gets the scale that suits it.
  __device__ void load_own(unsigned (&own)[Width / 16][4]) {
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      const bool exists = line(which) < pass_.lines;
      float2 pairs[Width / 8];
      float largest = 0;
#pragma unroll
      for (int core = 0; core < Width / 8; ++core) {
        const Pair<T> pair = exists ? pair_at(pass_.own[line(which)] + place(core)) : Pair<T>{};
        pairs[core] = make_float2(pair.left, pair.right);
        largest = fmaxf(largest, fmaxf(fabsf(pairs[core].x), fabsf(pairs[core].y)));
      }
      largest = fmaxf(largest, __shfl_xor_sync(whole_warp, largest, 1));
      largest = fmaxf(largest, __shfl_xor_sync(whole_warp, largest, 2));
      const float scale = pass_.weights == Weights::residuals
                              ? pass_.cells.scale / *pass_.other_scale
                              : -scale_for(largest);
#pragma unroll
      for (int core = 0; core < Width / 8; ++core) {
        own[core / 2][core % 2 * 2 + which] =
            bits(__floats2half2_rn(pairs[core].x * scale, pairs[core].y * scale));
      }
      own_scales_[which] = scale;
    }
  }

  __device__ void load_cells(int tile, unsigned (&cells)[4][4]) const {
    const int lane = threadIdx.x % warp_size;
    const int own_core = threadIdx.x % warpgroup_size / warp_size * 2 + lane / 8 % 2;
    const bool transposed = pass_.side == Side::columns;
    const unsigned first = stage(tile) + other_bytes +
                           threadIdx.x / warpgroup_size * Ring::cells_bytes + lane % 8 * 16;
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      const int other_core = 2 * step + lane / 16;
      const int core = transposed ? 8 * other_core + own_core : 8 * own_core + other_core;
      load_cores(cells[step], first + core * core_bytes, transposed);
    }
  }

  __device__ void weigh_against_estimates(int tile, unsigned (&own)[Width / 16][4],
                                          unsigned (&weights)[4][4]) const {
    float estimates[32];
    begin_products();
#pragma unroll
    for (int step = 0; step < Width / 16; ++step) {
      start_product<64, false>(
          estimates, own[step],
          describe(stage(tile) + 2 * step * core_bytes, core_bytes, eight_lines_bytes), step > 0);
    }
    submit_products();
    load_cells(tile, weights);
    await_products();
    pin(estimates);
    // A hole stays NaN through this, even when it is multiplied by zero.
    const __half2 share = __float2half2_rn(pass_.weights == Weights::residuals ? 1 : 0);
#pragma unroll
    for (int pair = 0; pair < 16; ++pair) {
      unsigned& weight = weights[pair / 4][pair % 4];
      weight =
          bits(__hfma2(halves(weight), share,
                       __hneg2(__floats2half2_rn(estimates[2 * pair], estimates[2 * pair + 1]))));
    }
  }

  __device__ void add_weighted(int tile, unsigned (&weights)[4][4], float (&sums)[Width / 2]) {
#pragma unroll
    for (int pair = 0; pair < 16; ++pair) {
      unsigned& weight = weights[pair / 4][pair % 4];
      weight &= __heq2_mask(halves(weight), halves(weight));
    }
    if (pass_.totals != nullptr) add_squares(weights);
    pin(weights);
    pin(sums);
    begin_products();
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      start_product<Width, true>(
          sums, weights[step],
          describe(stage(tile) + 2 * step * eight_lines_bytes, eight_lines_bytes, core_bytes),
          true);
    }
    submit_products();
    await_products();
    pin(sums);
  }

  __device__ void add_squares(const unsigned (&weights)[4][4]) {
    float2 squares = {};
#pragma unroll
    for (int pair = 0; pair < 16; ++pair) {
      const float2 weight = __half22float2(halves(weights[pair / 4][pair % 4]));
      squares.x += weight.x * weight.x;
      squares.y += weight.y * weight.y;
    }
    squares_ += squares.x + squares.y;
  }

  __device__ void store(const float (&sums)[Width / 2]) const {
    const double other_scale = *pass_.other_scale;
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      if (line(which) >= pass_.lines) continue;
      const double weight_scale = pass_.weights == Weights::estimates
                                      ? -own_scales_[which] * other_scale
                                      : pass_.cells.scale;
      const float unscale = 1 / (weight_scale * other_scale);
      float* part = pass_.parts + (segment_ * pass_.lines + line(which)) * Width;
#pragma unroll
      for (int core = 0; core < Width / 8; ++core) {
        *reinterpret_cast<float2*>(part + place(core)) = make_float2(
            unscale * sums[4 * core + 2 * which], unscale * sums[4 * core + 2 * which + 1]);
      }
    }
  }

  __device__ static unsigned bits(__half2 pair) { return reinterpret_cast<unsigned&>(pair); }
  __device__ static __half2 halves(unsigned pair) { return reinterpret_cast<__half2&>(pair); }

  const FusedPass<T>& pass_;
  unsigned memory_;
  int block_;
  int segment_;
  int tiles_;
  float own_scales_[2] = {};
  float squares_ = 0;
};

template <class T, int Width, bool HasEstimates>
__global__ void __launch_bounds__(fused_threads, Ring{Width}.blocks_per_multiprocessor())
    fused_pass([[maybe_unused]] const __grid_constant__ FusedPass<T> pass) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(128) std::byte ring[];
  await_turn();
  FusedWorker<T, Width> worker(pass, __cvta_generic_to_shared(ring));
  double squares[1] = {worker.template run<HasEstimates>()};
  if (pass.totals != nullptr && across_grid(pass.meeting, squares)) {
    pass.totals->squared_error += squares[0] / (pass.cells.scale * pass.cells.scale);
  }
#else
  __trap();
#endif
}

}  // namespace gapless::cuda
