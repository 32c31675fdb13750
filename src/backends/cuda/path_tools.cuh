// What both ways of finding paths on a GPU use.
#pragma once

#include "backends/cuda/gpu.cuh"
#include "kernels/paths.hpp"

namespace gapless::cuda {

/// An `Arc` or an `Inlet`, in one load.
template <class Record>
__device__ Record fetch(const Record* record) {
  const int4 words = __ldg(reinterpret_cast<const int4*>(record));
  return {__hiloint2double(words.y, words.x), words.z, words.w};
}

/// `NextHops::untie_knots` on a whole block, in which `Lanes` neighbouring threads each have their
/// own destination. The caller's next barrier completes it.
template <class Count, int Lanes>
__device__ void untie_knots(const NextHops<Count, Lanes>& hops) {
  constexpr Count no_exit = NextHops<Count, Lanes>::no_exit;
  const PathGraph& graph = hops.graph;
  const int own = threadIdx.x / Lanes;
  const int at_once = blockDim.x / Lanes;
  for (int index = own; index < graph.knotted_count; index += at_once) {
    hops.hops_from(graph.knotted[index]) = no_exit;
  }
  bool has_grown = true;
  for (int length = 0; has_grown; ++length) {
    has_grown = false;
    for (int first = 0; first < graph.knotted_count; first += at_once) {
      __syncthreads();
      const int node = first + own < graph.knotted_count ? graph.knotted[first + own] : -1;
      const bool exits =
          node >= 0 && hops.hops_from(node) == no_exit && hops.exits_in(node, length);
      has_grown |= __syncthreads_or(exits) != 0;
      if (exits) hops.hops_from(node) = length;
    }
  }
}

}  // namespace gapless::cuda
