#pragma once

#include <vector>

#include "complete/als_problem.hpp"
#include "complete/scoring.hpp"
#include "complete/trials.hpp"

namespace gapless {

/// One rank and ridge, fitted to every trial.
struct AlsCandidate {
  AlsSettings settings;
  std::vector<LowRankFit> fits;
  TrialEstimates estimates;
  double loss = unlimited;
};

/// A table's trials, held on the device while candidates are tried on them.
class AlsTrials {
 public:
  AlsTrials(const Context& context, const AlsSetup& setup, const Trials& trials);

  /// `start` must come from these trials, since any other fit has seen their hidden cells.
  AlsCandidate evaluate(const AlsSettings& settings, const AlsCandidate* start = nullptr);

 private:
  AlsSetup setup_;
  const Trials& trials_;
  std::vector<AlsProblem> problems_;
};

}  // namespace gapless
