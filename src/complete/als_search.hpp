// The search for a rank and a ridge. The rank doubles until that stops paying; at each rank the
// ridge walks downhill. Every fit starts from the one before it and stops early, so the whole
// search costs a few full fits at the highest rank that it reaches.
#pragma once

#include "complete/als_trials.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// Rounds, so that the printed ridge is the one that was used.
double two_digits(double ridge);

AlsStep step_of(const FillOptions& options);

class AlsSearch {
 public:
  AlsSearch(const AlsSetup& setup, const FillOptions& options);

  /// For all later settings, in place of what the options say.
  void use(AlsStep step) { step_ = step; }

  /// The settings of a full fit.
  [[nodiscard]] AlsSettings settings_for(int rank, double ridge) const;
  /// Those of a fit that need only be accurate next to `loss`, which it is compared by.
  [[nodiscard]] AlsSettings rough_settings(int rank, double ridge, double loss) const;
  /// What the options give, and a cautious guess for the rest.
  [[nodiscard]] AlsSettings first_guess() const;
  [[nodiscard]] bool has_choice() const { return !options_.rank || !options_.ridge; }
  [[nodiscard]] int highest_rank() const { return highest_rank_; }
  [[nodiscard]] bool beats(const AlsCandidate& candidate, const AlsCandidate& simpler) const {
    return is_clearly_lower(candidate.loss, simpler.loss, options_.tolerance * varying_share_);
  }
  /// Whether so little error is left that no other candidate need be tried.
  [[nodiscard]] bool is_exact(const AlsCandidate& candidate) const;

  /// Gives up early where there is no hope of reaching `rival_loss`.
  AlsCandidate run(AlsTrials& trials, double rival_loss) const;
  /// Fits `chosen` by coming down from a large ridge as `run` does, or without a ridge up from a
  /// low rank, because a cold start can end in a worse minimum.
  AlsCandidate descend_to(AlsTrials& trials, const AlsSettings& chosen) const;

 private:
  AlsCandidate try_out(AlsTrials& trials, int rank, double ridge, const AlsCandidate* start) const;
  AlsCandidate tune_ridge(AlsTrials& trials, AlsCandidate best) const;
  AlsCandidate narrow_rank(AlsTrials& trials, int too_low, AlsCandidate best) const;

  const Context& context_;
  const FillOptions& options_;
  Method method_;
  AlsStep step_;
  int full_rank_;
  int highest_rank_;
  int rank_growth_;
  double noise_ridge_;
  double varying_share_ = 1;  ///< Of values that are not centred; losses count the rest too.
};

}  // namespace gapless
