#pragma once

#include <array>

#include "kernels/low_rank_types.hpp"
#include "lowrank/record.hpp"

namespace gapless {

/// Watches how the steps of alternating minimisation shrink. From that it says how the next step
/// should be taken, and when there is no need for one.
class Pace {
 public:
  /// `epsilon` is that of the working precision; `start` the accuracy of the first steps.
  Pace(const Survey& survey, double tolerance, double epsilon, PassAccuracy start);

  /// `taken_at` lags behind `accuracy` for a step that was begun with the one before it.
  void record(const StepTotals& step, PassAccuracy taken_at);
  void keep(Record& record);

  [[nodiscard]] bool converged() const { return converged_; }
  [[nodiscard]] PassAccuracy accuracy() const { return accuracy_; }
  /// See `Pass::magnitude`.
  [[nodiscard]] double magnitude() const;
  [[nodiscard]] double relaxation() const { return relaxation_; }
  /// Of the conjugate gradient method, for the iterative step.
  [[nodiscard]] int iterations() const { return iterations_; }
  /// Whether the factors have moved so little that the last preconditioners will do again.
  [[nodiscard]] bool trusts_preconditioner() const;
  /// Before the last step, relative to the values.
  [[nodiscard]] double residual() const { return residual_; }
  /// How near the steps are to stopping, from 0 to 1.
  [[nodiscard]] double progress() const { return progress_; }

 private:
  [[nodiscard]] double rate() const;
  void judge_convergence(PassAccuracy taken_at);
  void choose_accuracy();
  void choose_relaxation();
  void choose_iterations(const StepTotals& step);

  Survey survey_;
  double tolerance_;
  double epsilon_;
  /// How far the last steps moved the fit, relative to the values; the latest first.
  std::array<double, 3> changes_{};
  int steps_ = 0;
  double last_sweep_rate_ = 0;
  double residual_ = 1;
  PassAccuracy accuracy_;
  double relaxation_ = 1;
  int iterations_ = 1;
  double progress_ = 0;
  bool converged_ = false;
};

}  // namespace gapless
