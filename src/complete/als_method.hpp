#pragma once

#include <memory>

#include "complete/als_blend.hpp"
#include "complete/als_search.hpp"
#include "complete/estimator.hpp"
#include "complete/model_parts.hpp"

namespace gapless {

/// Never `automatic`.
Precision precision_for(const FillOptions& options);

/// Any low-rank method on one table, from the choice of its settings to the final fit. Where
/// the options leave everything open and there is no time, it may blend several models.
class AlsMethod {
 public:
  /// Tries the method on `trials`, and chooses there what `options` leave open. `rival`, if any,
  /// is what a simpler method estimated there.
  AlsMethod(const Job& job, const FillOptions& options, const Trials& trials,
            const TrialEstimates* rival);

  [[nodiscard]] std::string device_name() const { return device_->name(); }
  [[nodiscard]] bool has_choice() const { return search_.has_choice(); }
  [[nodiscard]] bool beats_rival() const;
  /// On the trials that it was given.
  [[nodiscard]] const TrialEstimates& estimates() const { return blend_.estimates; }
  TrialEstimates estimates_on(const Trials& others);

  /// Fits all known cells, and adds what there is to say and to save. The last call on an object.
  std::unique_ptr<Estimator> finish(FillSummary& summary, Model::Parts& model);

 private:
  [[nodiscard]] const AlsCandidate& best() const { return blend_.members.front(); }
  [[nodiscard]] bool is_direct() const;
  AlsCandidate best_plain_model(AlsTrials& held) const;
  AlsCandidate best_solver(AlsTrials& held, AlsCandidate best) const;
  void choose();
  PartedFit final_fit(AlsProblem& problem, AlsCandidate& member);

  const Job& job_;
  FillOptions options_;  ///< Less what the method lacks.
  const Trials& trials_;
  Frame frame_;
  std::unique_ptr<Device> device_;
  AlsSetup setup_;
  AlsSearch search_;
  AlsBlend blend_;
  double rival_loss_;
};

}  // namespace gapless
