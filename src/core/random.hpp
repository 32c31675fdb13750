// Counter-based random numbers: each is a hash of (seed, stream, counter), so it is the same on
// every thread, shard and device, in whatever order they are drawn. The hash is SplitMix64's.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace gapless {

class Random {
 public:
  constexpr Random(std::uint64_t seed, std::uint64_t stream) : key_(mix(mix(seed) + stream)) {}

  [[nodiscard]] constexpr std::uint64_t bits(std::uint64_t counter) const {
    return mix(key_ + counter * golden_ratio);
  }

  /// In [0, 1).
  [[nodiscard]] constexpr double uniform(std::uint64_t counter) const {
    return static_cast<double>(bits(counter) >> 11) * 0x1p-53;
  }

  /// Mean 0 and variance 1, by the Box-Muller transform.
  [[nodiscard]] double normal(std::uint64_t counter) const {
    const double radius = std::sqrt(-2 * std::log(1 - uniform(2 * counter)));
    return radius * std::cos(2 * std::numbers::pi * uniform(2 * counter + 1));
  }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t state) {
    state += golden_ratio;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    return state ^ (state >> 31);
  }

  std::uint64_t key_;
};

}  // namespace gapless
