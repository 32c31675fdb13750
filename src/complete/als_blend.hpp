#pragma once

#include <memory>
#include <vector>

#include "complete/als_trials.hpp"
#include "complete/estimator.hpp"

namespace gapless {

/// Low-rank models whose scaled estimates are averaged, and what is then done to the average.
struct AlsBlend {
  std::vector<AlsCandidate> members;  ///< The best comes first.
  NeighbourPull pull;
  Symmetry symmetry;
  TrialEstimates estimates;

  /// The estimator of a table's `known` cells, given the average of the members' fits to them.
  [[nodiscard]] std::unique_ptr<Estimator> estimator(const Job& job, const KnownCells& known,
                                                     Frame frame, PartedFactors average) const;
  /// The same, from the members' fits to one of the trials.
  [[nodiscard]] std::unique_ptr<Estimator> trial_estimator(const AlsTrials& trials,
                                                           std::size_t number) const;
};

/// The best of `candidates`, which comes first, averaged with the others that help it, and drawn
/// towards its neighbours' errors if that helps too.
AlsBlend blend_of(const AlsTrials& trials, std::vector<AlsCandidate> candidates);

/// Lets the blend use mirror images as far as they help.
void choose_symmetry(const AlsTrials& trials, AlsBlend& blend);

}  // namespace gapless
