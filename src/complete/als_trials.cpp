#include "complete/als_trials.hpp"

#include <utility>

#include "complete/als_estimator.hpp"
#include "complete/als_robust.hpp"

namespace gapless {

AlsTrials::AlsTrials(Context context, const AlsSetup& setup, const Trials& trials)
    : context_(std::move(context)),
      setup_(setup),
      trials_(trials),
      loss_scales_(setup.frame.scaling.scales),
      loss_rows_(setup.frame.scaling.rows) {
  use(setup.solver);
}

void AlsTrials::use(const SolverChoice& solver) {
  setup_.solver = solver;
  problems_.clear();
  problems_.reserve(trials_.size());
  for (const Trial& trial : trials_) problems_.emplace_back(context_, setup_, trial.cells);
}

AlsCandidate AlsTrials::evaluate(const AlsRecipe& recipe, const AlsCandidate* start, int rounds) {
  const bool is_warm = start != nullptr && start->loss < unlimited;
  AlsCandidate candidate{recipe};
  for (std::size_t index = 0; index < trials_.size(); ++index) {
    AlsProblem& problem = problems_[index];
    const PartedFit& fit = candidate.fits.emplace_back(
        is_warm ? refit(problem, recipe, start->fits[index].factors, rounds)
                : fit_anew(problem, recipe));
    const std::vector<Cell>& cells = trials_[index].cells;
    candidate.estimates.push_back(
        in_table_units(setup_.job, setup_.frame, cells,
                       scaled_estimates(setup_.job, setup_.frame, fit.factors, cells)));
  }
  candidate.loss = loss(candidate.estimates);
  return candidate;
}

double AlsTrials::loss(const TrialEstimates& estimates) const {
  if (!loss_rows_.is_used()) return loss_of(trials_, estimates, loss_scales_);
  // In the table's units the small rows would count for nothing.
  Trials scaled_trials = trials_;
  TrialEstimates scaled = estimates;
  for (std::size_t number = 0; number < scaled.size(); ++number) {
    Trial& trial = scaled_trials[number];
    for (std::size_t index = 0; index < trial.cells.size(); ++index) {
      const std::int64_t row = trial.cells[index].row;
      trial.truths[index] = loss_rows_.scaled(row, trial.truths[index]);
      scaled[number][index] = loss_rows_.scaled(row, scaled[number][index]);
    }
  }
  return loss_of(scaled_trials, scaled, loss_scales_);
}

void AlsTrials::rescale() {
  for (AlsProblem& problem : problems_) problem.release();
}

void AlsTrials::rescale_with_loss() {
  rescale();
  loss_scales_ = setup_.frame.scaling.scales;
  loss_rows_ = setup_.frame.scaling.rows;
}

}  // namespace gapless
