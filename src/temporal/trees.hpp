// Gradient-boosted trees under absolute error, on features that are cut into a few bins.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace gapless::temporal {

constexpr int bin_count = 64;

/// The `bin_count - 1` edges between the bins of one feature, at quantiles of `values`.
std::vector<float> bin_edges(std::vector<float> values);

inline std::uint8_t bin_of(const float* edges, float value) {
  int bin = 0;
  for (int half = bin_count / 2; half > 0; half /= 2)
    bin += value > edges[bin + half - 1] ? half : 0;
  return static_cast<std::uint8_t>(bin);
}

/// The bins of many examples, feature after feature.
struct Binned {
  std::int64_t count = 0;
  int features = 0;
  std::vector<std::uint8_t> bins;

  [[nodiscard]] const std::uint8_t* feature(int index) const { return bins.data() + index * count; }
};

/// Full binary trees, each stored as a heap with its root at 1. An example goes right where its
/// bin is above the node's.
struct Forest {
  static constexpr int depth = 6;
  static constexpr int leaves = 1 << depth;

  std::vector<std::uint8_t> features;
  std::vector<std::uint8_t> bins;
  std::vector<float> values;

  [[nodiscard]] std::int64_t size() const { return std::ssize(values) / leaves; }
  /// Adds `share` of the other's first `count` trees.
  void append(const Forest& other, std::int64_t count, float share);
  /// Adds the trees from `first` to `end` to a sum for each example.
  void add_to(std::span<float> sums, const Binned& examples, std::int64_t first,
              std::int64_t end) const;
};

struct Lesson {
  const Binned& examples;
  std::vector<float> targets;
  std::vector<float> weights;
};

Forest grow_forest(int threads, const Lesson& lesson, int trees, float rate, const Random& random);

}  // namespace gapless::temporal
