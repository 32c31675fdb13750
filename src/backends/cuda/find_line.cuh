#pragma once

#include "backends/cuda/gpu.cuh"
#include "kernels/low_rank_types.hpp"

namespace gapless::cuda {

__device__ inline int lane_of_warp() {
  return static_cast<int>(threadIdx.x % warp_size);
}

/// The first number below `count` for which `is_before` is false, or `count`. A whole warp
/// searches.
template <class IsBefore>
__device__ std::int64_t partition_point(std::int64_t count, IsBefore is_before) {
  std::int64_t low = 0;
  for (std::int64_t high = count; low < high;) {
    const std::int64_t step = ceil_div(high - low, warp_size);
    const std::int64_t probe = low + (lane_of_warp() + 1) * step - 1;
    low += step * __popc(__ballot_sync(whole_warp, probe < high && is_before(probe)));
    high = min(high, low + step - 1);
  }
  return low;
}

/// The line that holds an entry. A whole warp searches.
template <class T>
__device__ std::int64_t line_of(const CompressedLines<T>& lines, std::int64_t entry) {
  return partition_point(lines.count, [&](auto line) { return lines.starts[line + 1] <= entry; });
}

/// Calls `visit(entry, line)` for every `stride`th entry from `begin`. A whole warp calls it.
template <class T, class Visit>
__device__ void for_entries(const CompressedLines<T>& lines, std::int64_t begin, std::int64_t end,
                            int stride, Visit visit) {
  std::int64_t line = line_of(lines, begin);
  for (auto entry = begin + lane_of_warp() * stride; entry < end; entry += warp_size * stride) {
    while (lines.starts[line + 1] <= entry) ++line;
    visit(entry, line);
  }
}

}  // namespace gapless::cuda
