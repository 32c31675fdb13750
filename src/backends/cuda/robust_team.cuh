// The crew of kernels/robust_admm.hpp on a GPU: one block. A long vector is shared by a team of
// blocks. They exchange only the totals of each pass, and each takes the small steps for itself.
#pragma once

#include "backends/cuda/reduce.cuh"
#include "kernels/robust_admm.hpp"

namespace gapless::cuda {

constexpr int crew_threads = 256;
constexpr int crew_warps = crew_threads / warp_size;

/// A total that one block leaves for the others. Each half of it shares an 8-byte word with the
/// number of the meeting, so a reader can tell that it has arrived, and no fence is needed.
using Note = int4;

/// Where the blocks of a team meet.
struct TeamPlace {
  int blocks;
  int member;
  Note* notes;  ///< Two rounds of each block's totals: one is written while the last is read.
};

class TeamMember {
 public:
  using WarpTotals = double[crew_warps][robust::most_totals];

  __device__ TeamMember(const TeamPlace& team, WarpTotals& warp_totals)
      : team_(team), warp_totals_(warp_totals) {}

  template <class Task>
  __device__ static void each(int count, Task task) {
#pragma unroll 1
    for (int index = threadIdx.x; index < count; index += crew_threads) task(index);
    __syncthreads();
  }

  /// Of up to two terms for each lane.
  template <class Term>
  __device__ static double total(int count, Term term) {
    const int lane = threadIdx.x % warp_size;
    return across_warp((lane < count ? term(lane) : 0) +
                       (lane + warp_size < count ? term(lane + warp_size) : 0));
  }

  /// Each sum is taken by as many neighbouring lanes as the block can spare.
  template <class Term>
  __device__ static void sums(int count, int terms, Term term, double* sums) {
    const int lane_bits = count <= 8 ? 5 : __clz(count - 1) - 24;
    const int lanes = 1 << lane_bits;
    const int index = threadIdx.x >> lane_bits;
    const int lane = threadIdx.x & (lanes - 1);
    double sum = 0;
    if (index < count) {
#pragma unroll 4
      for (int at = lane; at < terms; at += lanes) sum += term(index, at);
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(whole_warp, sum, distance);
    }
    if (index < count && lane == 0) sums[index] = sum;
    __syncthreads();
  }

 protected:
  __device__ double* totals_of(int warp) const { return warp_totals_[warp]; }

  /// Adds up the totals of all the team's warps, in the same order in every block.
  __device__ void gather(int count, double* totals) {
    const int meeting = static_cast<int>(++meetings_);
    Note* notes = team_.notes + meetings_ % 2 * team_.blocks * robust::most_totals;
    each(count, [&](int index) {
      double total = 0;
#pragma unroll
      for (int warp = 0; warp < crew_warps; ++warp) total += warp_totals_[warp][index];
      totals[index] = total;
      if (team_.blocks == 1) return;
      __stcg(notes + index * team_.blocks + team_.member,
             Note{__double2hiint(total), meeting, __double2loint(total), meeting});
    });
    if (team_.blocks == 1) return;
    bool is_complete = true;
    const auto read = [&](int index, int member) {
      const Note note = __ldcv(notes + index * team_.blocks + member);
      is_complete &= note.y == meeting && note.w == meeting;
      return __hiloint2double(note.x, note.z);
    };
    do {
      is_complete = true;
      sums(count, team_.blocks, read, totals);
    } while (!__syncthreads_and(is_complete));
  }

 private:
  TeamPlace team_;
  WarpTotals& warp_totals_;
  unsigned meetings_ = 0;
};

}  // namespace gapless::cuda
