// What the features of matrices, graphs and tensors have in common. docs/features.md defines each.
#pragma once

#include <string>
#include <vector>

namespace gapless {

enum class Exactness {
  exact,
  estimate,  ///< From a sample, or from parts that were taken side by side.
  lower_bound,
  upper_bound,
};

/// One number that describes a whole input.
struct Feature {
  std::string name;
  double value = 0;
  Exactness exactness = Exactness::exact;
  double error = 0;  ///< The standard error of an estimate.
};

/// One number for each vertex, edge, pair, mode or distance.
struct FeatureList {
  std::string name;
  std::vector<double> values;
  Exactness exactness = Exactness::exact;
  double error = 0;  ///< The root mean square of the estimates' standard errors.
};

}  // namespace gapless
