#pragma once

#include <cstdint>

namespace gapless {

/// How the factors are moved.
enum class AlsStep {
  automatic,   ///< Exact while that is cheap, else iterative.
  exact,       ///< The normal equations of every row, by Cholesky.
  iterative,   ///< A few preconditioned conjugate gradient steps.
  stochastic,  ///< Both factors at once, cell by cell. `Solver` offers it, and `Als` does not.
};

/// The problem is: minimise the squared error on known cells plus `ridge` times the squared size
/// of both factors. Values are expected to be of order 1.
struct AlsSettings {
  int rank = 1;  ///< May be 0 with offsets.
  double ridge = 0;
  bool offsets = false;     ///< Adds a constant for each row and for each column.
  double offset_ridge = 0;  ///< The ridge on those constants.
  /// Sweeps stop when the fit is estimated to be this near its limit, relative to the data, or
  /// when a sweep lowers the objective by less than this share of it.
  double tolerance = 1e-4;
  int max_sweeps = 200;
  AlsStep step = AlsStep::automatic;
};

/// The places in a line's vector, before any padding.
constexpr int places_for(const AlsSettings& settings) {
  return settings.rank + (settings.offsets ? 2 : 0);
}

struct AlsOutcome {
  AlsStep step = AlsStep::exact;  ///< The one that was used.
  int sweeps = 0;
  bool converged = false;
  double residual = 0;  ///< On known cells, relative to their size, before the last step.
};

}  // namespace gapless
