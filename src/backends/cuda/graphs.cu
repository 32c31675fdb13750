#include "backends/cuda/graphs.cuh"

#include "backends/cuda/graph_searches.cuh"
#include "kernels/graphs.hpp"

namespace gapless::cuda {
namespace {

constexpr int row_threads = 8;

/// The grid has a block for each hub, and then `row_threads` for each vertex.
__global__ void sum_at_heads(GraphArcs arcs, const double* weights, const double* values,
                             double* sums) {
  await_turn();
  const auto share = [&](std::int32_t vertex, int first, int stride) {
    double sum = 0;
    for (auto arc = arcs.starts[vertex] + first; arc < arcs.starts[vertex + 1]; arc += stride) {
      sum += (weights == nullptr ? 1 : weights[arc]) * values[arcs.heads[arc]];
    }
    return sum;
  };
  if (blockIdx.x < arcs.hub_count) {
    const std::int32_t hub = arcs.hubs[blockIdx.x];
    const double sum = across_block<Sum>(share(hub, threadIdx.x, blockDim.x));
    if (threadIdx.x == 0) sums[hub] = sum;
    return;
  }
  const auto vertex = (thread_in_grid() - std::int64_t{arcs.hub_count} * blockDim.x) / row_threads;
  const bool is_own = vertex < arcs.vertices && !arcs.is_hub(vertex);
  double sum = is_own ? share(vertex, threadIdx.x % row_threads, row_threads) : 0;
  for (int distance = row_threads / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(whole_warp, sum, distance);
  }
  if (is_own && threadIdx.x % row_threads == 0) sums[vertex] = sum;
}

__global__ void store_sum(std::int32_t vertices, VertexSum sum, double* to, const double* partner,
                          Meeting meeting, double* product) {
  await_turn();
  double total[1] = {};
  for (auto vertex = thread_in_grid(); vertex < vertices; vertex += threads_in_grid()) {
    to[vertex] = sum.at(vertex);
    total[0] += to[vertex] * partner[vertex];
  }
  if (across_grid(meeting, total)) *product = total[0];
}

/// A warp takes a pair.
__global__ void sum_common(GraphArcs arcs, const CommonNeighbours* terms, const VertexPair* pairs,
                           std::int64_t count, CommonNeighbours* sums) {
  await_turn();
  for (auto pair = thread_in_grid() / warp_size; pair < count;
       pair += threads_in_grid() / warp_size) {
    CommonNeighbours own = look_up_neighbours(arcs, terms, pairs[pair], lane_of_warp(), warp_size);
    if (__any_sync(whole_warp, own.count > 0)) {
      own = {across_warp(own.count), across_warp(own.adamic_adar),
             across_warp(own.resource_allocation)};
    }
    if (lane_of_warp() == 0) sums[pair] = own;
  }
}

class GpuGraphs final : public GraphKernels {
 public:
  explicit GpuGraphs(Gpu& gpu) : gpu_(gpu) {}

  [[nodiscard]] std::int64_t least_bytes(const SearchPlan& plan) const override {
    return GpuSearches::bytes_for(plan, 1, 1);
  }

  std::unique_ptr<GraphSearches> open_searches(const SearchPlan& plan) override {
    return std::make_unique<GpuSearches>(gpu_, plan);
  }

  void sum_heads(const GraphArcs& arcs, const double* weights, const double* values,
                 double* sums) override {
    constexpr int threads = 256;
    gpu_.launch(sum_at_heads,
                {arcs.hub_count + ceil_div(arcs.vertices, threads / row_threads), threads}, arcs,
                weights, values, sums);
  }

  double store(std::int32_t vertices, const VertexSum& sum, double* to,
               const double* partner) override {
    double product = 0;
    if (vertices == 0) return product;
    const Grid grid = gpu_.striding(vertices);
    double* result = gpu_.scratch<double>(1);
    gpu_.launch(store_sum, grid, vertices, sum, to, partner, gpu_.meeting(grid.blocks), result);
    gpu_.download(&product, result, sizeof product);
    return product;
  }

  void find_common(const GraphArcs& arcs, const CommonNeighbours* terms, const VertexPair* pairs,
                   std::int64_t count, CommonNeighbours* sums) override {
    gpu_.launch(sum_common, gpu_.striding(count * warp_size), arcs, terms, pairs, count, sums);
  }

 private:
  Gpu& gpu_;
};

}  // namespace

std::shared_ptr<GraphKernels> make_graphs(Gpu& gpu) {
  return std::make_shared<GpuGraphs>(gpu);
}

}  // namespace gapless::cuda
