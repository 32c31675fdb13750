#include "backends/cuda/paths.cuh"

#include <limits>
#include <type_traits>

#include "backends/cuda/path_bundle.cuh"
#include "backends/cuda/path_crew.cuh"

namespace gapless::cuda {
namespace {

constexpr int crew_threads = 256;

/// With indices of 16 bits a crew works in shared memory, and else in its part of `spill`.
template <class Index>
__device__ Crew<Index> form_crew(const PathGraph& graph, int steps, std::byte* spill) {
  extern __shared__ uint4 shared[];
  __shared__ int counts[3];
  if constexpr (std::is_same_v<Index, std::uint16_t>) {
    return {graph, steps, reinterpret_cast<std::byte*>(shared), counts};
  } else {
    const CrewLayout layout(graph, steps, sizeof(Index));
    return {graph, steps, spill + blockIdx.x * layout.bytes, counts};
  }
}

template <class Index>
__global__ void search_all(const __grid_constant__ PathGraph graph,
                           const std::int32_t* destinations, int count, std::byte* spill,
                           double* distances) {
  await_turn();
  Crew<Index> crew = form_crew<Index>(graph, 0, spill);
  for (std::int64_t row = blockIdx.x; row < count; row += gridDim.x) {
    crew.search(destinations[row]);
    for (int node = threadIdx.x; node < graph.nodes; node += blockDim.x) {
      distances[row * graph.nodes + node] = crew.values()[node];
    }
  }
}

template <class Index>
__global__ void __launch_bounds__(crew_threads, 4)
    load_all(const __grid_constant__ PathGraph graph, TripBatch trips, std::byte* spill,
             double* sums, std::uint8_t* is_cut_off) {
  await_turn();
  Crew<Index> crew = form_crew<Index>(graph, trips.steps, spill);
  double* own = sums + std::int64_t{blockIdx.x} * graph.arc_count * trips.steps;
  for (int index = blockIdx.x; index < trips.destinations; index += gridDim.x) {
    const Inbound inbound = trips.inbound[index];
    crew.search(inbound.destination);
    crew.mark_next_hops(inbound.destination);
    const bool is_lost = crew.send(trips, inbound, own);
    if (threadIdx.x == 0) is_cut_off[index] = is_lost ? 1 : 0;
  }
}

__global__ void __launch_bounds__(Bundle::threads)
    load_bundles(const __grid_constant__ PathGraph graph, TripBatch trips, double* rows,
                 double* sums, std::uint8_t* is_cut_off) {
  await_turn();
  extern __shared__ uint4 shared[];
  const std::int64_t block = blockIdx.x;
  for (auto first = block * warp_size; first < trips.destinations; first += gridDim.x * warp_size) {
    const auto own = first + Bundle::lane();
    const bool has_work = own < trips.destinations;
    if (has_work && Bundle::warp() == 0) is_cut_off[own] = 0;
    Bundle bundle(graph, has_work ? trips.inbound[own] : Inbound{.destination = -1},
                  rows + block * Bundle::row_values(graph), reinterpret_cast<unsigned*>(shared));
    bundle.search();
    bundle.mark_next_hops();
    if (bundle.send(trips)) is_cut_off[own] = 1;
    bundle.add_loads(sums + block * graph.arc_count);
    __syncthreads();
  }
}

__global__ void add_crews(const double* sums, int crews, std::int64_t size, double* loads) {
  await_turn();
  for (auto cell = thread_in_grid(); cell < size; cell += threads_in_grid()) {
    double sum = loads[cell];
#pragma unroll 32
    for (int crew = 0; crew < crews; ++crew) sum += sums[crew * size + cell];
    loads[cell] = sum;
  }
}

class CudaPaths final : public PathKernels {
 public:
  explicit CudaPaths(Gpu& gpu) : gpu_(gpu) {}

  [[nodiscard]] Crews crews_for(const PathGraph& graph, int steps) const override {
    const Quarters quarters = quarters_for(graph, steps);
    const int count = quarters.crews_each * gpu_.multiprocessors();
    const std::int64_t sums = std::int64_t{8} * graph.arc_count * steps;
    if (!can_bundle(graph, steps)) return {count, quarters.spilled_bytes + sums};
    // A bundle takes the place of all crews on its multiprocessor.
    const std::int64_t part = ceil_div(8 * Bundle::row_values(graph), quarters.crews_each);
    return {count, std::max(quarters.spilled_bytes, part) + sums, warp_size};
  }

  void find_distances(const PathGraph& graph, const std::int32_t* destinations, int count,
                      int crews, double* distances) override {
    const Quarters quarters = quarters_for(graph, 0);
    const Buffer<std::byte> spill(gpu_, crews * quarters.spilled_bytes);
    gpu_.launch(quarters.is_shared() ? search_all<std::uint16_t> : search_all<std::uint32_t>,
                {crews, crew_threads, quarters.shared_bytes}, graph, destinations, count,
                spill.data(), distances);
  }

  void load(const PathGraph& graph, const TripBatch& trips, int crews, double* loads,
            std::uint8_t* is_cut_off) override {
    const Quarters quarters = quarters_for(graph, trips.steps);
    const std::int64_t size = std::int64_t{graph.arc_count} * trips.steps;
    // Fewer destinations are served as soon one by one.
    constexpr int enough_bundles = 4 * least_bundles;
    const auto bundles = static_cast<int>(ceil_div(trips.destinations, warp_size));
    const bool is_bundled =
        can_bundle(graph, trips.steps) && bundles >= enough_bundles && crews >= quarters.crews_each;
    if (is_bundled) crews = std::min(bundles, crews / quarters.crews_each);
    Buffer<double> sums(gpu_, crews * size);
    sums.zero();
    if (is_bundled) {
      const Buffer<double> rows(gpu_, crews * Bundle::row_values(graph));
      gpu_.launch(load_bundles, {crews, Bundle::threads, Bundle::shared_bytes(graph)}, graph, trips,
                  rows.data(), sums.data(), is_cut_off);
    } else {
      const Buffer<std::byte> spill(gpu_, crews * quarters.spilled_bytes);
      gpu_.launch(quarters.is_shared() ? load_all<std::uint16_t> : load_all<std::uint32_t>,
                  {crews, crew_threads, quarters.shared_bytes}, graph, trips, spill.data(),
                  sums.data(), is_cut_off);
    }
    gpu_.launch(add_crews, gpu_.striding(size, 64), sums.data(), crews, size, loads);
  }

 private:
  static constexpr std::int64_t reserved_bytes = 1024;  ///< Of shared memory, for each block.

  /// Where crews work, and how many do so on each multiprocessor.
  struct Quarters {
    int crews_each;
    std::size_t shared_bytes;
    std::int64_t spilled_bytes;

    [[nodiscard]] bool is_shared() const { return spilled_bytes == 0; }
  };

  [[nodiscard]] Quarters quarters_for(const PathGraph& graph, int steps) const {
    constexpr std::int64_t most_crews = 4;

    const std::int64_t bytes = CrewLayout(graph, steps, sizeof(std::uint16_t)).bytes;
    const auto fitting =
        static_cast<std::int64_t>(gpu_.most_shared_bytes()) / (bytes + reserved_bytes);
    if (fitting > 0 && graph.arc_count < std::numeric_limits<std::uint16_t>::max()) {
      return {static_cast<int>(std::min(fitting, most_crews)), static_cast<std::size_t>(bytes), 0};
    }
    return {most_crews, 0, CrewLayout(graph, steps, sizeof(std::uint32_t)).bytes};
  }

  [[nodiscard]] bool can_bundle(const PathGraph& graph, int steps) const {
    return steps == 1 && Bundle::shared_bytes(graph) + reserved_bytes <= gpu_.most_shared_bytes();
  }

  Gpu& gpu_;
};

}  // namespace

std::unique_ptr<PathKernels> make_paths(Gpu& gpu) {
  return std::make_unique<CudaPaths>(gpu);
}

}  // namespace gapless::cuda
