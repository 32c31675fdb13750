// Factors each part of a matrix on its own by mini-batch stochastic gradient descent: section V of
// Xie et al., "Accurate and Fast Recovery of Network Monitoring Data", IEEE/ACM ToN 2020.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lowrank/completion.hpp"
#include "parts/partition.hpp"

namespace gapless {

/// The ridge, the rate and the tolerance act on values scaled to [0, 1]. Arithmetic is in float32.
struct LshSgdSettings {
  int rank = 10;
  double ridge = 0.01;
  int batch = 1;
  int most_epochs = 100;
  /// A part stops once an accepted epoch lowers its loss by less than this.
  double tolerance = 1e-7;
  std::optional<double> first_rate;  ///< Searched for, part by part, if not given.
};

struct PartFit {
  std::vector<std::int64_t> rows;  ///< Of the matrix, rising: one for each row of `factors.left`.
  /// In the units of the values, with `rank + 2` places. The last two undo the scaling and hold
  /// the fallbacks, so every estimate is a plain dot product. Where a row, or a column of this
  /// part, has no known cell, that is the column's mean over all parts, or else the mean of the
  /// matrix.
  Factors factors;
  int epochs = 0;     ///< With those that were rolled back, without the search for a rate.
  int rollbacks = 0;  ///< Epochs that did not lower the loss.
  double first_rate = 0;
  double last_rate = 0;
  double loss = 0;         ///< Squared errors plus the ridge's penalty, on scaled values.
  bool converged = false;  ///< Whether it stopped before `most_epochs` made it.
};

struct LshSgdFit {
  std::vector<PartFit> parts;
};

/// Any grouping of the rows will do, empty parts included. Throws if no cell is known.
LshSgdFit fit_lsh_sgd(const Context& context, Device& device, const Matrix& values,
                      const RowGroups& parts, const LshSgdSettings& settings);

/// Roughly the arithmetic of one fit, for `open_device`.
double lsh_sgd_operations(std::int64_t known, const LshSgdSettings& settings);

}  // namespace gapless
