// Sharing the places of a line among the threads of half a warp.
#pragma once

#include "backends/cuda/gpu.cuh"
#include "kernels/low_rank_types.hpp"

namespace gapless::cuda {

constexpr int team_size = 16;

/// Four neighbouring places of a line, loaded and stored as one. Padding is zero, so they need no
/// bounds but the width.
template <class T>
struct alignas(16) Four {
  T at[4];

  __device__ double dot(const Four& other) const {
    double sum = 0;
    for (int index = 0; index < 4; ++index) sum += double{at[index]} * other.at[index];
    return sum;
  }

  [[nodiscard]] __device__ Four plus(T scale, Four addend) const {
    for (int index = 0; index < 4; ++index) addend.at[index] = at[index] + scale * addend.at[index];
    return addend;
  }

  [[nodiscard]] __device__ Four times_ridge(const Unknowns& unknowns, int place) const {
    Four product;
    for (int index = 0; index < 4; ++index)
      product.at[index] = T(unknowns.ridge_at(place + index)) * at[index];
    return product;
  }
};

/// The half of a warp that works on one line.
struct Team {
  std::int64_t line;
  int width;

  [[nodiscard]] __device__ static bool is_leader() { return threadIdx.x % team_size == 0; }

  [[nodiscard]] __device__ static double sum(double value) {
    const unsigned members = 0xffffU << (threadIdx.x & team_size);
    for (int distance = team_size / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(members, value, distance);
    }
    return value;
  }

  template <class T>
  [[nodiscard]] __device__ Four<T>& of(Lines<T> lines, int place) const {
    return *reinterpret_cast<Four<T>*>(lines[line] + place);
  }

  template <class Visit>
  __device__ void for_places(Visit visit) const {
    for (int place = threadIdx.x % team_size * 4; place < width; place += 4 * team_size)
      visit(place);
  }

  template <class T>
  [[nodiscard]] __device__ double dot(Lines<T> left, Lines<T> right) const {
    double part = 0;
    for_places([&](int place) {
      const Four<T> from_left = of(left, place);
      part += from_left.dot(Four<T>(of(right, place)));
    });
    return sum(part);
  }
};

template <class T, class Visit>
__device__ void for_teams(Lines<T> lines, Visit visit) {
  for (auto line = thread_in_grid() / team_size; line < lines.count;
       line += threads_in_grid() / team_size) {
    visit(Team{line, lines.width});
  }
}

}  // namespace gapless::cuda
