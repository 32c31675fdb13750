// Split conformal intervals (Lei, G'Sell, Rinaldo, Tibshirani, Wasserman 2018): errors on hidden
// cells, each over its expected size, say how many such sizes an interval must reach on each side.
#pragma once

#include <cstdint>
#include <vector>

#include "complete/scoring.hpp"

namespace gapless {

/// How far an interval reaches below and above its estimate, in spreads.
struct Reach {
  double below = 0;
  double above = 0;
};

struct Calibration {
  /// Evenly spaced quantiles of (truth - estimate) / spread. Empty if too few cells were hidden.
  std::vector<double> errors;

  /// Each side leaves out half of what `level` does not cover.
  [[nodiscard]] Reach reach(double level) const;
};

/// A method's estimates of hidden cells that it was not fitted to, and their spreads.
struct CheckedCells {
  Trials trials;
  TrialEstimates estimates;
  TrialEstimates spreads;
};

Calibration calibrate(const CheckedCells& checked);

/// Each half of the cells, judged by a calibration on the other.
std::vector<Coverage> coverage_of(const CheckedCells& checked, std::int64_t rows);

/// Deals bands of rows out to `folds` folds. The cells of one gap or outage err alike, so they must
/// not vouch for each other.
constexpr int fold_of(std::int64_t row, std::int64_t rows, int folds) {
  constexpr std::int64_t bands = 16;
  return static_cast<int>(row * bands / rows % folds);
}

}  // namespace gapless
