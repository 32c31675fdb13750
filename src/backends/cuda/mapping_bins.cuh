// The bins of mapping_racy.cu, and the kernel that empties them.
#pragma once

#include "backends/cuda/mapping_atomics.cuh"

namespace gapless::cuda::racy {

constexpr int threads = 1024;
constexpr int quad = 4;
constexpr int quads_per_thread = 2;
constexpr int chunk_size = threads * quads_per_thread * quad;
/// Rows go to tiles in stripes, which evens the load and lets a warp flush one stretch of them.
constexpr int stripe_bits = 5;
constexpr int stripe_mask = (1 << stripe_bits) - 1;
constexpr int fewest_tile_bits = 5;
constexpr int most_tile_bits = 8;
/// The rest overflows, which keeps atomics and memory about equally busy.
constexpr int binned_per_chunk = chunk_size / 4 * 3;

/// What a block sums in. It sees few enough terms for float32.
template <class T>
using Local = std::conditional_t<std::is_integral_v<T>, Int128, T>;
using Places = Several<std::uint16_t, quad>;

template <class T>
struct RacyJob {
  using Terms = Several<Local<T>, quad>;

  RuleList rules;
  Fold fold;
  Batch batch;
  std::int64_t vector;
  Total<T>* totals;
  std::uint8_t* ruled;
  MappingFaults* faults;
  std::int64_t begin;  ///< The first rule of this launch.
  int chunks;
  int own_rows;  ///< The rows of a block, or of a tile if there are bins. 0 if there are neither.
  int tile_bits;
  int bin_quads;     ///< 0 if there are no bins.
  Terms* bin_terms;  ///< By chunk, then by tile.
  Places* bin_places;
};

template <class T, bool IsPlainSum>
__global__ void __launch_bounds__(threads, 1) fold_bins(const __grid_constant__ RacyJob<T> job) {
  extern __shared__ uint4 shared[];
  auto* own = reinterpret_cast<Local<T>*>(shared);
  for (int row = threadIdx.x; row < job.own_rows; row += threads)
    own[row] = atomic_identity<Local<T>>(job.fold);
  __syncthreads();
  await_turn();
  const int tile = blockIdx.x & ((1 << job.tile_bits) - 1);
  const unsigned stride = (gridDim.x >> job.tile_bits) * threads;
  const unsigned end = job.chunks * job.bin_quads;
  constexpr int ahead = 16 / sizeof(Local<T>);
  for (unsigned first = (blockIdx.x >> job.tile_bits) * threads + threadIdx.x; first < end;
       first += ahead * stride) {
    typename RacyJob<T>::Terms terms[ahead];
    Places places[ahead];
#pragma unroll
    for (int index = 0; index < ahead; ++index) {
      const unsigned of_tile = min(first + index * stride, end - 1);
      const unsigned chunk = of_tile / job.bin_quads;
      const unsigned at = ((chunk << job.tile_bits) + tile - chunk) * job.bin_quads + of_tile;
      terms[index] = load_once(job.bin_terms + at);
      places[index] = load_once(job.bin_places + at);
    }
#pragma unroll
    for (int index = 0; index < ahead; ++index) {
      for (int part = 0; part < quad && first + index * stride < end; ++part) {
        const std::uint16_t place = places[index].at[part];
        if (place == tiling::unused) continue;
        fold_atomically(IsPlainSum ? Fold::sum : job.fold, own + place, terms[index].at[part]);
      }
    }
  }
  __syncthreads();
  for (int place = threadIdx.x; place < job.own_rows; place += threads) {
    const int stripe = place >> stripe_bits << job.tile_bits | tile;
    pass_on(job.fold, own[place], job.totals + (stripe << stripe_bits | place & stripe_mask));
  }
}

}  // namespace gapless::cuda::racy
