// The structure of a sparse tensor, in numbers. docs/features.md defines each.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/feature.hpp"

namespace gapless {

/// Entries in any order. Those of one cell are summed, and zeros are left out.
struct SparseTensor {
  static constexpr int most_modes = 64;

  std::vector<std::int64_t> sizes;                 ///< Of each mode. Their product has no limit.
  std::vector<std::vector<std::int64_t>> indices;  ///< For each mode, those of all entries, from 0.
  std::vector<double> values;                      ///< If empty, every entry is 1.
};

struct TensorFeatureOptions {
  std::vector<std::string> only;  ///< Names of features; empty means all.
};

struct TensorFeatures {
  std::vector<std::int64_t> mode_sizes;  ///< Empty unless it was asked for.
  std::vector<Feature> scalars;
  std::string device;
  std::vector<std::string> warnings;
};

/// Every name that `TensorFeatureOptions::only` takes: `mode_sizes`, then the scalars.
std::vector<std::string> tensor_feature_names();

TensorFeatures tensor_features(const Context& context, const TensorFeatureOptions& options,
                               const SparseTensor& tensor);

}  // namespace gapless
