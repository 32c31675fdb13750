// The normal equations of a row or column: G = sum of v v' and b = sum of m v over its known cells
// m, where v is the other side's factors followed by a 1. The unknowns are the line's own factors
// followed by its offset. G is packed as its upper triangle, row after row, and b follows it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/low_rank_types.hpp"

namespace gapless::federation {

constexpr std::int64_t triangle(std::int64_t size) {
  return size * (size + 1) / 2;
}

constexpr std::int64_t system_size(int rank) {
  return triangle(rank + 1) + rank + 1;
}

/// Lines are laid out as in `Factors`, with offsets.
constexpr Unknowns unknowns_of(Side side, int rank, double ridge) {
  return {rank, rank + 2, side == Side::rows ? rank + 1 : rank, ridge, std::min(ridge, 3.0)};
}

constexpr int offset_place(const Unknowns& unknowns) {
  return 2 * unknowns.rank + 1 - unknowns.constant;
}

/// Writes a line for each system. One without a known cell is all zeros, even in its constant
/// place, and one that has no solution is NaN. Returns by how much they lower the objective.
double solve_lines(int threads, std::span<const double> systems, const Unknowns& unknowns,
                   double* lines);

}  // namespace gapless::federation
