// Factor kernels on the GPU. Those of the conjugate gradient method give each line to half a warp.
#include "backends/cuda/low_rank.cuh"

#include "backends/cuda/product.cuh"
#include "backends/cuda/reduce.cuh"
#include "backends/cuda/team.cuh"

namespace gapless::cuda {
namespace {

template <class T>
__global__ void set_noise_kernel(Lines<T> lines, Noise noise) {
  await_turn();
  for_teams(lines, [&](const Team& team) {
    for (int place = noise.first_place + threadIdx.x % team_size; place < noise.end_place;
         place += team_size) {
      lines[team.line][place] = noise.at(team.line, place);
    }
  });
}

template <class T>
__global__ void add_scaled_kernel(Lines<T> lines, T scale, Lines<T> addend) {
  await_turn();
  for_teams(lines, [&](const Team& team) {
    team.for_places([&](int place) {
      team.of(lines, place) = Four<T>(team.of(lines, place)).plus(scale, team.of(addend, place));
    });
  });
}

template <class T>
__global__ void add_ridge_kernel(Descent<T> descent) {
  await_turn();
  for_teams(descent.own, [&](const Team& team) {
    team.for_places([&](int place) {
      Four<T>& gradient = team.of(descent.gradient, place);
      gradient =
          gradient.plus(-1, team.of(descent.own, place).times_ridge(descent.unknowns, place));
    });
  });
}

template <class T>
__global__ void advance_kernel(Descent<T> descent, bool is_first) {
  await_turn();
  for_teams(descent.own, [&](const Team& team) {
    const auto bend = [&](const Four<T>& direction, int place) {
      return direction.times_ridge(descent.unknowns, place)
          .plus(1, team.of(descent.product, place));
    };
    LineSearch search = is_first ? LineSearch{} : descent.searches[team.line];
    double slope = 0;
    double curvature = 0;
    team.for_places([&](int place) {
      const Four<T> direction = team.of(descent.direction, place);
      const Four<T> gradient = team.of(descent.gradient, place);
      slope += direction.dot(gradient);
      curvature += direction.dot(bend(direction, place));
    });
    if (search.advance(Team::sum(slope), Team::sum(curvature))) {
      team.for_places([&](int place) {
        const Four<T> direction = team.of(descent.direction, place);
        const Four<T> own = team.of(descent.own, place);
        const Four<T> gradient = team.of(descent.gradient, place);
        team.of(descent.gradient, place) = gradient.plus(-search.length, bend(direction, place));
        team.of(descent.own, place) = own.plus(descent.relaxation * search.length, direction);
      });
    }
    if (Team::is_leader()) descent.searches[team.line] = search;
  });
}

template <class T>
__global__ void turn_kernel(Descent<T> descent) {
  await_turn();
  for_teams(descent.own, [&](const Team& team) {
    const T kept =
        descent.searches[team.line].share_kept(team.dot(descent.gradient, descent.product));
    team.for_places([&](int place) {
      Four<T>& direction = team.of(descent.direction, place);
      direction = team.of(descent.product, place).plus(kept, direction);
    });
  });
}

template <class T>
__global__ void conclude_kernel(Descent<T> descent, Meeting meeting, StepTotals* totals) {
  await_turn();
  double sums[2] = {};
  for_teams(descent.own, [&](const Team& team) {
    const LineSearch search = descent.searches[team.line];
    const double slope = team.dot(descent.gradient, descent.product);
    if (search.may_repeat(slope)) {
      team.for_places([&](int place) {
        const Four<T> own = team.of(descent.own, place);
        team.of(descent.own, place) =
            own.plus(descent.relaxation * search.length, team.of(descent.product, place));
      });
    }
    if (!Team::is_leader()) return;
    sums[0] += search.gain;
    sums[1] += search.length * slope;
  });
  if (across_grid(meeting, sums)) {
    totals->gain += sums[0];
    totals->leftover += sums[1];
  }
}

template <class T>
class GpuLowRank final : public LowRankKernels<T> {
 public:
  explicit GpuLowRank(Gpu& gpu) : gpu_(gpu) {}

  std::unique_ptr<ShardKernels<T>> open(const DenseCells<T>& cells) override {
    return open_shard(gpu_, cells);
  }

  std::unique_ptr<ShardKernels<T>> open(const SparseCells<T>& cells) override {
    return open_shard(gpu_, cells);
  }

  std::unique_ptr<SgdKernel<T>> open_sgd(const CompressedLines<T>& rows,
                                         std::int64_t columns) override {
    return cuda::open_sgd(gpu_, rows, columns);
  }

  void sort_into_lines(const Triplets<T>& entries, const LineStore<T>& store) override {
    cuda::sort_into_lines(gpu_, entries, store);
  }

  void transpose(const CompressedLines<T>& lines, const LineStore<T>& store) override {
    cuda::transpose(gpu_, lines, store);
  }

  [[nodiscard]] bool steps_whole_lines(int width) const override {
    return std::is_same_v<T, float> && width <= widest_whole_line;
  }

  void set_noise(Lines<T> lines, const Noise& noise) override {
    gpu_.launch(set_noise_kernel<T>, teams_for(lines), lines, noise);
  }

  void add_scaled(Lines<T> lines, double scale, Lines<T> addend) override {
    gpu_.launch(add_scaled_kernel<T>, teams_for(lines), lines, scale, addend);
  }

  void add_gram(Lines<T> lines, double* gram) override {
    const AcrossLines<T> places{lines.data, lines.width, lines.width};
    add_product<T>(gpu_, places, places, lines.count, gram);
  }

  void multiply(Lines<T> lines, const T* square, Lines<T> product) override {
    assign_product(gpu_, AlongLines<T>{lines.data, lines.count, lines.width},
                   AcrossLines<T>{square, lines.width, lines.width}, lines.width, product.data);
  }

  void invert(const double* gram, int width, const Unknowns& unknowns, T* inverse) override {
    cuda::invert(gpu_, gram, width, unknowns, inverse);
  }

  void add_ridge_gradient(const Descent<T>& descent) override {
    gpu_.launch(add_ridge_kernel<T>, teams_for(descent.own), descent);
  }

  void step_exactly(const Descent<T>& descent, T* matrices, StepTotals* totals) override {
    cuda::step_exactly(gpu_, descent, matrices, totals);
  }

  void advance(const Descent<T>& descent, bool is_first) override {
    gpu_.launch(advance_kernel<T>, teams_for(descent.own), descent, is_first);
  }

  void turn(const Descent<T>& descent) override {
    gpu_.launch(turn_kernel<T>, teams_for(descent.own), descent);
  }

  void conclude(const Descent<T>& descent, StepTotals* totals) override {
    const Grid grid = teams_for(descent.own);
    gpu_.launch(conclude_kernel<T>, grid, descent, gpu_.meeting(grid.blocks), totals);
  }

 private:
  [[nodiscard]] Grid teams_for(Lines<T> lines) const {
    return gpu_.striding(lines.count * team_size);
  }

  Gpu& gpu_;
};

}  // namespace

template <class T>
std::unique_ptr<LowRankKernels<T>> make_low_rank(Gpu& gpu) {
  return std::make_unique<GpuLowRank<T>>(gpu);
}

template std::unique_ptr<LowRankKernels<float>> make_low_rank(Gpu&);
template std::unique_ptr<LowRankKernels<double>> make_low_rank(Gpu&);

}  // namespace gapless::cuda
