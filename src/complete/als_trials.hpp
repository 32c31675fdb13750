#pragma once

#include <vector>

#include "complete/als_part.hpp"
#include "complete/als_problem.hpp"
#include "complete/scoring.hpp"
#include "complete/trials.hpp"

namespace gapless {

/// One recipe, fitted to every trial.
struct AlsCandidate : AlsRecipe {
  std::vector<PartedFit> fits;
  TrialEstimates estimates;
  double loss = unlimited;
};

/// A search reports its own progress, and not that of each fit.
inline Context without_progress(Context context) {
  context.progress = nullptr;
  return context;
}

/// A table's trials, held on the device while candidates are tried on them.
class AlsTrials {
 public:
  AlsTrials(Context context, const AlsSetup& setup, const Trials& trials);

  /// `start` must come from these trials, since any other fit has seen their hidden cells. A robust
  /// recipe goes on from it for `rounds`.
  AlsCandidate evaluate(const AlsRecipe& recipe, const AlsCandidate* start = nullptr,
                        int rounds = 1);

  /// Later candidates are fitted by `solver`. They can start only from those of the same parts.
  void use(const SolverChoice& solver);
  /// To be called when the frame has a new scaling. Losses stay comparable with the earlier ones.
  void rescale();
  /// The same, but losses are from now on in the new units.
  void rescale_with_loss();

  [[nodiscard]] const AlsSetup& setup() const { return setup_; }
  [[nodiscard]] const Trials& all() const { return trials_; }
  [[nodiscard]] double loss(const TrialEstimates& estimates) const;

 private:
  Context context_;
  AlsSetup setup_;
  const Trials& trials_;
  std::vector<double> loss_scales_;
  RowScaling loss_rows_;
  std::vector<AlsProblem> problems_;
};

}  // namespace gapless
