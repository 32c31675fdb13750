#include "complete/als_trials.hpp"

#include "complete/als_estimator.hpp"

namespace gapless {

AlsTrials::AlsTrials(const Context& context, const AlsSetup& setup, const Trials& trials)
    : setup_(setup), trials_(trials) {
  problems_.reserve(trials.size());
  for (const Trial& trial : trials) problems_.emplace_back(context, setup, trial.cells);
}

AlsCandidate AlsTrials::evaluate(const AlsSettings& settings, const AlsCandidate* start) {
  const bool is_warm = start != nullptr && start->loss < unlimited;
  AlsCandidate candidate{settings};
  for (std::size_t index = 0; index < trials_.size(); ++index) {
    const LowRankFit& fit = candidate.fits.emplace_back(
        problems_[index].fit(settings, is_warm ? &start->fits[index].factors : nullptr));
    candidate.estimates.push_back(
        estimate_cells(setup_.job, setup_.frame, fit.factors, trials_[index].cells));
  }
  candidate.loss = loss_of(trials_, candidate.estimates, setup_.frame.scaling.scales);
  return candidate;
}

}  // namespace gapless
