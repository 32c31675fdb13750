#pragma once

#include "complete/scaling.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// What a model keeps of low-rank completion.
struct AlsPart {
  int rank = 0;
  double ridge = 0;
  bool offsets = false;
  double offset_ridge = 0;
  Precision precision = Precision::float32;
  Scaling scaling;
  DenseMatrix<double> right;  ///< One row for each column whose scale is not 0.
};

}  // namespace gapless
