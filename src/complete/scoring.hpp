#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "complete/job.hpp"
#include "complete/trials.hpp"
#include "gapless/fill.hpp"

namespace gapless {

/// One method's estimates of the hidden cells, for each trial.
using TrialEstimates = std::vector<std::vector<double>>;

/// Calls `visit(column, truth, absolute error)` for every hidden cell.
template <class Visit>
void for_each_error(const Trials& trials, const TrialEstimates& estimates, const Visit& visit) {
  for (std::size_t number = 0; number < trials.size(); ++number) {
    const Trial& trial = trials[number];
    for (std::size_t index = 0; index < trial.cells.size(); ++index) {
      const double truth = trial.truths[index];
      visit(trial.cells[index].column, truth, std::abs(estimates[number][index] - truth));
    }
  }
}

Accuracy accuracy_of(const Trials& trials, const TrialEstimates& estimates);

inline Baseline baseline_for(const Table& table) {
  return table.time ? Baseline::interpolation : Baseline::column_mean;
}

TrialEstimates baseline_estimates(const Job& job, const Trials& trials);

/// What candidates are chosen by: the geometric mean of the absolute error as it is and in units
/// of each column's scale, so that large series count for much and small ones are not given up.
/// It is near 1 for a method that explains nothing.
double loss_of(const Trials& trials, const TrialEstimates& estimates,
               std::span<const double> column_scales);

/// Whether a loss is worth leaving a simpler candidate for. The margin is far above rounding
/// noise and above what fits to `tolerance` can tell apart, so that devices make the same choice.
constexpr bool is_clearly_lower(double loss, double simpler_loss, double tolerance) {
  return loss < 0.99 * simpler_loss - std::min(tolerance, 1e-3);
}

std::optional<Holdout> holdout_of(const Job& job, const Trials& trials,
                                  const TrialEstimates& estimates, const TrialEstimates& baseline);

}  // namespace gapless
