// Passes over sparse cells at full precision. A warp splits into teams that are just wide enough
// for a line's vector, and each team has four cells in flight.
#include "backends/cuda/line_walk.cuh"
#include "backends/cuda/shard.cuh"
#include "backends/cuda/team.cuh"

namespace gapless::cuda {
namespace {

template <class T>
struct GatheredVectors {
  struct Operand {
    static constexpr bool depth_is_contiguous = false;
    const std::int32_t* indices;
    std::int64_t depth;
    Lines<T> other;

    [[nodiscard]] __device__ const T* address(std::int64_t place, std::int64_t entry) const {
      return place < other.width ? other[indices[entry]] + place : nullptr;
    }
  };

  CompressedLines<T> lines;
  Lines<T> other;

  [[nodiscard]] __device__ Operand of(std::int64_t line) const {
    return {lines.indices + lines.starts[line], lines.starts[line + 1] - lines.starts[line], other};
  }
};

/// Adds to `sums` the other side's vectors times the cells' residuals, or else their estimates.
template <class T, int Lanes>
struct WeightedSum {
  static constexpr int least_warps = 24;
  static constexpr int teams = warp_size / Lanes;
  static constexpr int in_flight = 4;
  static constexpr int held = 4 * Lanes;  ///< Places in registers; the rest are in shared memory.

  CompressedLines<T> lines;
  Lines<T> other;
  Lines<T> own;
  Lines<T> sums;
  bool is_residual;

  [[nodiscard]] constexpr int piece_numbers() const { return sums.width; }
  [[nodiscard]] std::size_t shared_bytes() const {
    return sums.width > held ? sums.width * sizeof(T) : 0;
  }

  struct State {
    __device__ State(const WeightedSum& given, std::int64_t given_line)
        : walk(given), line(given_line) {
      if (walk.own.data != nullptr && place < width()) own = four(walk.own[line], place);
      for_rest([&](int at) { rest(at) = {}; });
    }

    __device__ void add(std::int64_t begin, std::int64_t end) {
      for (; begin < end; begin += warp_size) {
        const std::int64_t entry = min(begin + lane_of_warp(), end - 1);
        const int index = walk.lines.indices[entry];
        const T value = walk.is_residual ? walk.lines.values[entry] : 0;
        const int cells = static_cast<int>(min(std::int64_t{warp_size}, end - begin));
        for (int first = 0; first < cells; first += in_flight * teams) {
          add_cells(first + lane_of_warp() / Lanes, cells, index, value);
        }
      }
      for (T& number : sum.at) {
        for (int distance = Lanes; distance < warp_size; distance *= 2) {
          number += __shfl_xor_sync(whole_warp, number, distance);
        }
      }
    }

    __device__ void save(T* piece) const {
      if (stores()) four(piece, place) = sum;
      for_rest([&](int at) { four(piece, at) = rest(at); });
    }

    __device__ void merge(const T* piece) {
      if (stores()) sum = sum.plus(1, four(piece, place));
      for_rest([&](int at) { rest(at) = rest(at).plus(1, four(piece, at)); });
    }

    __device__ double finish() {
      merge(walk.sums[line]);
      save(walk.sums[line]);
      return 0;
    }

    const WeightedSum& walk;
    std::int64_t line;
    int place = lane_of_warp() % Lanes * 4;
    Four<T> own{};
    Four<T> sum{};
    double squares = 0;

   private:
    static __device__ Four<T>& four(T* from, int at) {
      return *reinterpret_cast<Four<T>*>(from + at);
    }
    static __device__ Four<T> four(const T* from, int at) { return four(const_cast<T*>(from), at); }
    static __device__ Four<T>& rest(int at) {
      extern __shared__ __align__(16) double memory[];
      return four(reinterpret_cast<T*>(memory), at);
    }
    static __device__ T dot(const Four<T> left, const Four<T> right) {
      T product = 0;
      for (int index = 0; index < 4; ++index) product += left.at[index] * right.at[index];
      return product;
    }

    [[nodiscard]] __device__ int width() const { return walk.sums.width; }
    [[nodiscard]] __device__ bool stores() const {
      return lane_of_warp() < Lanes && place < width();
    }

    template <class Visit>
    __device__ void for_rest(Visit visit) const {
      if constexpr (teams == 1) {
#pragma unroll 1
        for (int at = place + held; at < width(); at += held) visit(at);
      }
    }

    __device__ void add_cells(int first, int cells, int index, T value) {
      const T* others[in_flight];
      Four<T> fronts[in_flight];
#pragma unroll
      for (int step = 0; step < in_flight; ++step) {
        others[step] = walk.other[__shfl_sync(whole_warp, index, first + step * teams)];
        fronts[step] = place < width() ? four(others[step], place) : Four<T>{};
      }
      T part = 0;
#pragma unroll
      for (int step = 0; step < in_flight; ++step) {
        const int cell = first + step * teams;
        T estimate = dot(own, fronts[step]);
        if (walk.own.data != nullptr) {
          for_rest(
              [&](int at) { estimate += dot(four(walk.own[line], at), four(others[step], at)); });
        }
        for (int distance = Lanes / 2; distance > 0; distance /= 2) {
          estimate += __shfl_xor_sync(whole_warp, estimate, distance);
        }
        const T residual = __shfl_sync(whole_warp, value, cell) - estimate;
        const T weight = cell >= cells ? 0 : walk.is_residual ? residual : estimate;
        sum = sum.plus(weight, fronts[step]);
        for_rest([&](int at) { rest(at) = rest(at).plus(weight, four(others[step], at)); });
        part += weight * weight;
      }
      if (place == 0) squares += part;
    }
  };
};

__global__ void add_warp_totals_kernel(const WarpTotals* parts, std::int64_t count, Meeting meeting,
                                       double* squares, double* gain) {
  await_turn();
  double sums[2] = {};
  for (auto index = thread_in_grid(); index < count; index += threads_in_grid()) {
    sums[0] += parts[index].squares;
    sums[1] += parts[index].gain;
  }
  if (!across_grid(meeting, sums)) return;
  *squares += sums[0];
  if (gain != nullptr) *gain += sums[1];
}

template <class T>
class SparseShard final : public ShardKernels<T> {
 public:
  SparseShard(Gpu& gpu, const SparseCells<T>& cells) : gpu_(gpu), cells_(cells) {}

  void add_survey(Survey* survey) override {
    const CompressedLines<T>& rows = cells_.by_row;
    add_survey_of(gpu_, rows.values + rows.first_entry, rows.known, survey);
  }

  void add_gradient(const Pass<T>& pass, Lines<T> own, Lines<T> gradient,
                    StepTotals* totals) override {
    run(pass, own, gradient, totals);
  }

  void add_curvature(const Pass<T>& pass, Lines<T> direction, Lines<T> product) override {
    run(pass, direction, product, nullptr);
  }

  void add_normal_matrices(const Pass<T>& pass, std::int64_t first, std::int64_t count,
                           T* matrices) override {
    add_normal_matrices_of(gpu_, GatheredVectors<T>{cells_.along(pass.side), pass.other}, pass,
                           first, count, matrices);
  }

  void step_whole_lines(Side side, Lines<T> other, const Descent<T>& descent,
                        StepTotals* totals) override {
    if constexpr (std::is_same_v<T, float>) {
      cuda::step_whole_lines(gpu_, cells_.along(side), other, descent, totals);
    }
  }

 private:
  template <int Lanes = 4>
  void run(const Pass<T>& pass, Lines<T> own, Lines<T> sums, StepTotals* totals) {
    if constexpr (Lanes < warp_size) {
      if (sums.width > 4 * Lanes) return run<2 * Lanes>(pass, own, sums, totals);
    }
    const CompressedLines<T>& lines = cells_.along(pass.side);
    walk_lines(gpu_, WeightedSum<T, Lanes>{lines, pass.other, own, sums, totals != nullptr}, lines,
               totals);
  }

  Gpu& gpu_;
  SparseCells<T> cells_;
};

}  // namespace

void add_warp_totals(Gpu& gpu, const WarpTotals* parts, std::int64_t count, double* squares,
                     double* gain) {
  const Grid grid = gpu.striding(ceil_div(count, 4));
  gpu.launch(add_warp_totals_kernel, grid, parts, count, gpu.meeting(grid.blocks), squares, gain);
}

template <class T>
std::unique_ptr<ShardKernels<T>> open_shard(Gpu& gpu, const SparseCells<T>& cells) {
  return std::make_unique<SparseShard<T>>(gpu, cells);
}

template std::unique_ptr<ShardKernels<float>> open_shard(Gpu&, const SparseCells<float>&);
template std::unique_ptr<ShardKernels<double>> open_shard(Gpu&, const SparseCells<double>&);

}  // namespace gapless::cuda
