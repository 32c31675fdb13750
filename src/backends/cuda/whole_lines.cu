// A line's least-squares step in one visit to its cells. A warp gathers the other side's vectors
// in half precision, which halves the traffic and keeps them in the L2 cache. Tensor cores turn
// each handful into residuals, a gradient and a normal matrix, and that matrix is solved without
// ever leaving the registers. Unlike one shared preconditioner, this suits lines of any length.
#include "backends/cuda/line_walk.cuh"
#include "backends/cuda/low_rank.cuh"
#include "backends/cuda/warp_matrix.cuh"
#include "backends/cuda/warpgroup.cuh"

namespace gapless::cuda {
namespace {

// Keeps a matrix positive that was scaled to a unit diagonal and then rounded.
constexpr float half_damping = 2e-3;

__global__ void round_to_halves(const float4* __restrict__ from, std::int64_t count, uint2* to) {
  await_turn();
  for (auto index = thread_in_grid(); index < count; index += threads_in_grid()) {
    const float4 four = from[index];
    to[index] = {halves(four.x, four.y), halves(four.z, four.w)};
  }
}

/// Writes zeros unless `is_wanted`.
template <int Bytes>
__device__ void copy_later(void* to, const void* from, bool is_wanted) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  if constexpr (Bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                 "r"(is_wanted ? Bytes : 0)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(from),
                 "n"(Bytes), "r"(is_wanted ? Bytes : 0)
                 : "memory");
  }
}

template <int Tiles>
struct WholeLine {
  static constexpr int width = 16 * Tiles;
  static constexpr int least_warps = Tiles <= 2 ? 24 : Tiles == 3 ? 16 : Tiles == 4 ? 12 : 8;
  static constexpr int stages = 3;

  struct Handful {
    uint4 vectors[warp_size][2 * Tiles + 1];  ///< One more than is used, against bank conflicts.
    float values[warp_size];
  };

  CompressedLines<float> lines;
  const uint4* other;
  Lines<float> own;
  Unknowns unknowns;
  float relaxation;

  static constexpr int piece_numbers() { return (4 * Tiles * (Tiles + 1) + 2 * Tiles) * warp_size; }
  static constexpr std::size_t shared_bytes() { return stages * sizeof(Handful); }

  struct State {
    __device__ State(const WholeLine& given, std::int64_t line)
        : walk(given), own(given.own.data + line * width) {}

    __device__ void add(std::int64_t begin, std::int64_t end) {
      extern __shared__ __align__(16) double memory[];
      auto* ring = reinterpret_cast<Handful*>(memory);
      const auto count = static_cast<int>(end - begin);
      const auto index_at = [&](int first) {
        const int cell = first + lane_of_warp();
        return cell < count ? __ldcs(walk.lines.indices + begin + cell) : -1;
      };
      int indices[stages];
#pragma unroll
      for (int stage = 0; stage < stages; ++stage) indices[stage] = index_at(stage * warp_size);
      unsigned rounded[Tiles][2];
#pragma unroll
      for (int at = 0; at < 2 * Tiles; ++at) {
        const Pair<float> pair = pair_at(own + 8 * at + lane_of_warp() % 4 * 2);
        rounded[at / 2][at % 2] = halves(pair.left, pair.right);
      }
#pragma unroll
      for (int stage = 0; stage < stages - 1; ++stage) {
        fetch(ring[stage], begin + stage * warp_size, end, indices[stage]);
      }
      int index = indices[stages - 1];
      for (int first = 0, stage = 0; first < count;
           first += warp_size, stage = (stage + 1) % stages) {
        fetch(ring[(stage + stages - 1) % stages], begin + first + (stages - 1) * warp_size, end,
              index);
        index = index_at(first + stages * warp_size);
        asm volatile("cp.async.wait_group %0;" ::"n"(stages - 1) : "memory");
        __syncwarp();
        add_sixteen(ring[stage], 0, rounded);
        if (first + 16 < count) add_sixteen(ring[stage], 16, rounded);
        __syncwarp();
      }
      squares /= 8;  // Eight lanes hold each residual.
    }

    __device__ void save(float* piece) {
      for_sums([&](float& sum, int number) { piece[number] = sum; });
    }

    __device__ void merge(const float* piece) {
      for_sums([&](float& sum, int number) { sum += piece[number]; });
    }

    __device__ double finish() {
      float scales[2 * Tiles];
      float diagonal[2 * Tiles];
      float target[2 * Tiles];
#pragma unroll
      for (int at = 0; at < 2 * Tiles; ++at) {
        const auto ridge = static_cast<float>(walk.unknowns.ridge_at(place(at)));
        const float curvature = normal.diagonal(at) + ridge;
        scales[at] = walk.unknowns.is_free(place(at)) && curvature > 1e-30F ? rsqrtf(curvature) : 0;
        diagonal[at] = ridge * scales[at] * scales[at] + half_damping;
        target[at] = scales[at] * (gradient[at / 2][at % 2 * 2] - ridge * start(at));
      }
      const HalfMatrix<Tiles> matrix(normal, scales);
      const float length = sqrtf(dot_across_warp(target, target));
      if (length == 0 || !isfinite(length)) return length;
#pragma unroll
      for (float& number : target) number /= length;
      float move[2 * Tiles] = {};
      const float gain = matrix.solve(diagonal, target, move);
#pragma unroll
      for (int at = 0; at < 2 * Tiles; ++at) {
        if (lane_of_warp() % 4 != at % 4) continue;
        own[place(at)] = start(at) + walk.relaxation * length * scales[at] * move[at];
      }
      return double{gain * length} * length / warp_size;
    }

    const WholeLine& walk;
    float* own;
    UpperTiles<Tiles> normal;
    float gradient[Tiles][4] = {};
    float squares = 0;

   private:
    static __device__ int place(int at) { return 8 * at + lane_of_warp() / 4; }
    /// The point where the residuals were found.
    [[nodiscard]] __device__ float start(int at) const {
      return __half2float(__float2half(own[place(at)]));
    }

    __device__ void fetch(Handful& handful, std::int64_t first, std::int64_t end, int index) const {
      if (first < end) {
#pragma unroll
        for (int step = 0; step < 2 * Tiles; ++step) {
          const int cell = (step * warp_size + lane_of_warp()) / (2 * Tiles);
          const int part = (step * warp_size + lane_of_warp()) % (2 * Tiles);
          const int line = __shfl_sync(whole_warp, index, cell);
          copy_later<16>(&handful.vectors[cell][part],
                         walk.other + std::int64_t{max(line, 0)} * 2 * Tiles + part, line >= 0);
        }
        copy_later<4>(handful.values + lane_of_warp(),
                      walk.lines.values + min(first + lane_of_warp(), end - 1), index >= 0);
      }
      asm volatile("cp.async.commit_group;" ::: "memory");
    }

    // Every row of the product with `rounded` is the same, and so lies as the next product needs.
    __device__ void add_sixteen(Handful& handful, int first, const unsigned (&rounded)[Tiles][2]) {
      const auto address = static_cast<unsigned>(__cvta_generic_to_shared(
          &handful.vectors[first + lane_of_warp() % 16][lane_of_warp() / 16]));
      float estimates[2][4] = {};
      unsigned vectors[Tiles][4];
#pragma unroll
      for (int tile = 0; tile < Tiles; ++tile) {
        unsigned cores[4];
        load_cores(cores, address + 32 * tile, false);
        const unsigned (&line)[2] = rounded[tile];
        mma_halves(estimates[0], {line[0], line[0], line[1], line[1]}, cores[0], cores[2]);
        mma_halves(estimates[1], {line[0], line[0], line[1], line[1]}, cores[1], cores[3]);
        load_cores(cores, address + 32 * tile, true);
        for (int core = 0; core < 4; ++core) vectors[tile][core] = cores[core % 2 * 2 + core / 2];
      }
#pragma unroll
      for (int across = 0; across < Tiles; ++across) {
#pragma unroll
        for (int down = 0; down <= across; ++down) {
          const unsigned (&right)[4] = vectors[across];
          mma_halves(normal.tile(down, across)[0], vectors[down], right[0], right[2]);
          mma_halves(normal.tile(down, across)[1], vectors[down], right[1], right[3]);
        }
      }
      unsigned residuals[2];
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        const Pair<float> pair =
            pair_at(handful.values + first + 8 * half + lane_of_warp() % 4 * 2);
        const float even = pair.left - estimates[half][0];
        const float odd = pair.right - estimates[half][1];
        residuals[half] = halves(even, odd);
        squares += even * even + odd * odd;
      }
#pragma unroll
      for (int tile = 0; tile < Tiles; ++tile) {
        mma_halves(gradient[tile], vectors[tile], residuals[0], residuals[1]);
      }
    }

    template <class Visit>
    __device__ void for_sums(Visit visit) {
      constexpr int of_matrix = 4 * Tiles * (Tiles + 1);
#pragma unroll
      for (int at = 0; at < of_matrix; ++at) {
        visit(normal.sums[at / 8][at / 4 % 2][at % 4], at * warp_size + lane_of_warp());
      }
#pragma unroll
      for (int at = 0; at < 2 * Tiles; ++at) {
        visit(gradient[at / 2][at % 2 * 2], (of_matrix + at) * warp_size + lane_of_warp());
      }
    }
  };
};

template <int Tiles = widest_whole_line / 16>
void walk_at_width(Gpu& gpu, const CompressedLines<float>& lines, const uint4* other,
                   const Descent<float>& descent, StepTotals* totals) {
  if constexpr (Tiles > 1) {
    if (descent.own.width < 16 * Tiles) {
      return walk_at_width<Tiles - 1>(gpu, lines, other, descent, totals);
    }
  }
  const WholeLine<Tiles> walk{lines, other, descent.own, descent.unknowns,
                              static_cast<float>(descent.relaxation)};
  walk_lines(gpu, walk, lines, totals);
}

}  // namespace

void step_whole_lines(Gpu& gpu, const CompressedLines<float>& lines, Lines<float> other,
                      const Descent<float>& descent, StepTotals* totals) {
  const Buffer<uint2> rounded(gpu, other.size() / 4);
  gpu.launch(round_to_halves, gpu.striding(rounded.size()),
             reinterpret_cast<const float4*>(other.data), rounded.size(), rounded.data());
  walk_at_width(gpu, lines, reinterpret_cast<const uint4*>(rounded.data()), descent, totals);
}

}  // namespace gapless::cuda
