#pragma once

#include <span>
#include <vector>

#include "gapless/table.hpp"

namespace gapless {

/// A method that is fitted to one table. Estimates lie within the job's bounds, and are NaN where
/// the method has nothing to go on.
class Estimator {
 public:
  virtual ~Estimator() = default;

  [[nodiscard]] virtual std::vector<double> estimate(std::span<const Cell> holes) const = 0;

  /// Overwrites the holes in a copy of the table.
  virtual void fill_holes(DenseMatrix<float>& cells) const = 0;
  virtual void fill_holes(DenseMatrix<double>& cells) const = 0;
};

}  // namespace gapless
