#include "backends/cuda/mapping.cuh"

namespace gapless::cuda {
namespace {

__device__ double from_lane_above(double total, int distance) {
  return __shfl_down_sync(whole_warp, total, distance);
}

__device__ Int128 from_lane_above(Int128 total, int distance) {
  const auto low = __shfl_down_sync(whole_warp, static_cast<std::uint64_t>(total), distance);
  const auto high = __shfl_down_sync(whole_warp, static_cast<std::int64_t>(total >> 64), distance);
  return Int128{high} << 64 | low;
}

struct Place {
  std::int64_t vector;
  std::int64_t row;
};

/// Most batches have one vector, and a division of 64 bits is dear.
__device__ Place place_of(std::int64_t at, std::int64_t rows) {
  return at < rows ? Place{0, at} : Place{at / rows, at % rows};
}

template <class T>
__global__ void gather_rows(SortedRules rules, Reduction reduction) {
  await_turn();
  const std::int64_t at = thread_in_grid() >> (__ffs(rules.lanes) - 1);
  const int lane = threadIdx.x & (rules.lanes - 1);
  const bool is_inside = at < reduction.batch.vectors * rules.rows;
  const auto [vector, row] = place_of(at, rules.rows);
  auto total = folds::identity<Total<T>>(reduction.fold);
  if (is_inside) {
    constexpr int ahead = 4;
    const std::int64_t end = rules.starts[row + 1];
    std::int64_t rule = rules.starts[row] + lane;
    for (; rule + (ahead - 1) * rules.lanes < end; rule += ahead * rules.lanes) {
      Total<T> terms[ahead];
      for (int index = 0; index < ahead; ++index)
        terms[index] = rules.term<T>(reduction, vector, rule + index * rules.lanes);
      for (const Total<T> term : terms) total = folds::combine(reduction.fold, total, term);
    }
#pragma unroll 1
    for (; rule < end; rule += rules.lanes)
      total = folds::combine(reduction.fold, total, rules.term<T>(reduction, vector, rule));
  }
  for (int distance = rules.lanes / 2; distance > 0; distance /= 2) {
    total = folds::combine(reduction.fold, total, from_lane_above(total, distance));
  }
  if (is_inside && lane == 0) rules.store(reduction, vector, row, total);
}

template <class T>
__global__ void finish_rows(Finish finish) {
  await_turn();
  const std::int64_t count = finish.batch.vectors * finish.rows;
  for (auto at = thread_in_grid(); at < count; at += threads_in_grid()) {
    const auto [vector, row] = place_of(at, finish.rows);
    if (!finish.store<T>(vector, row))
      atomicMax(&finish.faults->overflowed, finish.target_of(row) + 1);
  }
}

class CudaMapping final : public MappingKernels {
 public:
  explicit CudaMapping(Gpu& gpu) : gpu_(gpu) {}

  void scatter(const RuleList& rules, const Reduction& reduction, bool /*is_racy*/,
               MappingFaults* faults) override {
    scatter_atomically(gpu_, rules, reduction, faults);
  }

  void gather(const SortedRules& rules, const Reduction& reduction) override {
    constexpr int threads = 256;
    const Grid grid{ceil_div(reduction.batch.vectors * rules.rows * rules.lanes, threads), threads};
    with_type(reduction.batch.type,
              [&]<class T>(T) { gpu_.launch(gather_rows<T>, grid, rules, reduction); });
  }

  [[nodiscard]] TileLimits tile_limits() const override { return limits_of_tiles(gpu_); }

  void fold_tiles(const Tiles& tiles, const Reduction& reduction) override {
    fold_tiles_in_shared_memory(gpu_, tiles, reduction);
  }

  void finish(const Finish& finish) override {
    with_type(finish.batch.type, [&]<class T>(T) {
      gpu_.launch(finish_rows<T>, gpu_.striding(finish.batch.vectors * finish.rows), finish);
    });
  }

 private:
  Gpu& gpu_;
};

}  // namespace

std::shared_ptr<MappingKernels> make_mapping(Gpu& gpu) {
  return std::make_shared<CudaMapping>(gpu);
}

}  // namespace gapless::cuda
