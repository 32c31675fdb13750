#pragma once

#include "backends/cuda/gpu.cuh"
#include "kernels/paths.hpp"

namespace gapless::cuda {

/// The memory that a block needs to serve a bundle of `warp_size` destinations for one step.
struct BundleMemory {
  explicit BundleMemory(const PathGraph& graph);

  std::size_t shared_bytes;
  std::int64_t global_bytes;
};

/// As `PathKernels::load`, but each block adds to its own row of `sums`.
void load_in_bundles(Gpu& gpu, const PathGraph& graph, const TripBatch& trips, int blocks,
                     double* sums, std::uint8_t* is_cut_off);

}  // namespace gapless::cuda
