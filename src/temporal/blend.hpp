#pragma once

#include <array>
#include <bitset>
#include <span>

#include "temporal/evidence.hpp"

namespace gapless::temporal {

/// A hidden cell.
struct Example {
  Evidence evidence;
  float truth;
  std::int64_t hidden_index;
  std::uint64_t gap;  ///< A hash that the cells of one gap share.
};

using Candidates = std::bitset<candidate_count>;

/// Shares of the candidates: none negative, and summing to 1.
struct Blend {
  std::array<float, candidate_count> shares{};

  [[nodiscard]] float of(const Evidence& evidence) const {
    float sum = 0;
    for (int candidate = 0; candidate < candidate_count; ++candidate) {
      sum += shares[candidate] * evidence.candidates[candidate];
    }
    return sum;
  }
};

/// The blend of the `allowed` candidates with the least absolute error.
Blend learn_blend(int threads, std::span<const Example> examples, Candidates allowed);

}  // namespace gapless::temporal
