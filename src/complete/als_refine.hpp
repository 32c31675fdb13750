// The search beyond the best plain model. It fits a robust model to the values, then to their
// square roots, and so on while that pays, each with a ridge of its own. On the best of those
// scalings it tunes the clip and the rank. A large table gets fewer fits, likeliest gains first.
#pragma once

#include <vector>

#include "complete/als_search.hpp"

namespace gapless {

class AlsRefinement {
 public:
  /// `frame` is that of the trials. It is left with the scaling that did best.
  AlsRefinement(Frame& frame, AlsTrials& trials, const AlsSearch& search,
                const FillOptions& options);

  /// The best few candidates on that scaling, with the best one first.
  std::vector<AlsCandidate> run(AlsCandidate plain);

 private:
  /// Candidates on one scaling. The first is the best.
  using Shortlist = std::vector<AlsCandidate>;

  AlsCandidate evaluate(AlsRecipe recipe, const AlsCandidate* start);
  /// Returns whether the candidate is the new best.
  bool admit(Shortlist& list, AlsCandidate candidate) const;
  /// Repeats whichever of two opposite changes pays, for as long as it does.
  template <class Change>
  void walk(Shortlist& list, double factor, bool is_warm, const Change& change);

  Shortlist robust_fits(const AlsRecipe& first);
  void take_roots(Shortlist& list, const AlsRecipe& first);
  void tune_ridge(Shortlist& list);
  void tune_clip(Shortlist& list);
  void tune_rank(Shortlist& list);

  Frame& frame_;
  AlsTrials& trials_;
  const AlsSearch& search_;
  const FillOptions& options_;
  int all_fits_;
  int fits_left_;
  double plain_loss_ = unlimited;
};

}  // namespace gapless
