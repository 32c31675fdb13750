// `Lanes` as vectors of the instruction set that the including file is compiled for.
#pragma once

#include "backends/cpu/bundle_routines.hpp"
#include "backends/cpu/vectors.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {

using Doubles = Vectors<double>;
using Vector = Doubles::Vector;
using Flags = decltype(Vector{} < Vector{});
constexpr int lanes = Doubles::lanes;
constexpr int parts = bundle_size / lanes;

inline Vector part_of(const Lanes& all, int part) {
  return Doubles::load(all.of + std::int64_t{part} * lanes);
}

inline void set_part(Lanes& all, int part, Vector vector) {
  Doubles::store(all.of + std::int64_t{part} * lanes, vector);
}

/// `inside` for the lanes of `part` that are in `set`, and `outside` for the others.
inline Vector choose(unsigned set, int part, Vector inside, Vector outside = Vector{}) {
#if defined(__AVX512F__) && !defined(__clang__)
  return __builtin_ia32_blendmpd_512_mask(outside, inside, set >> part * lanes);
#else
  Flags bits;
  for (int lane = 0; lane < lanes; ++lane) bits[lane] = 1 << (part * lanes + lane);
  return (bits & set) == bits ? inside : outside;
#endif
}

}  // namespace gapless::GAPLESS_INSTRUCTIONS
