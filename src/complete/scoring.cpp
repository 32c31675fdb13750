#include "complete/scoring.hpp"

#include <cmath>

#include "complete/interpolation.hpp"

namespace gapless {
namespace {

std::vector<double> column_means_without(const Job& job, const Trial& trial) {
  std::vector<Moments> hidden(job.profile.columns.size());
  for (std::size_t index = 0; index < trial.cells.size(); ++index) {
    hidden[trial.cells[index].column].add(trial.truths[index]);
  }
  std::vector<double> means;
  means.reserve(trial.cells.size());
  for (const Cell& cell : trial.cells) {
    const Moments& all = job.profile.columns[cell.column];
    const Moments& part = hidden[cell.column];
    const double odds =
        static_cast<double>(part.count()) / static_cast<double>(all.count() - part.count());
    means.push_back(job.limits.bounds.clamp(all.mean() + odds * (all.mean() - part.mean())));
  }
  return means;
}

}  // namespace

Accuracy accuracy_of(const Trials& trials, const TrialEstimates& estimates) {
  double sizes = 0;
  double errors = 0;
  double squares = 0;
  for_each_error(trials, estimates, [&](std::int64_t /*column*/, double truth, double error) {
    sizes += std::abs(truth);
    errors += error;
    squares += error * error;
  });
  // Where every hidden value is 0, any error at all is the whole of the fill.
  return {.nmae = errors == 0 ? 0 : errors / (sizes > 0 ? sizes : errors),
          .rmse = std::sqrt(squares / static_cast<double>(hidden_count(trials)))};
}

TrialEstimates baseline_estimates(const Job& job, const Trials& trials) {
  TrialEstimates estimates;
  for (const Trial& trial : trials) {
    if (job.table.time) {
      const TimeSeries series(job.context, KnownCells(job.table, trial.cells));
      estimates.push_back(Interpolation(series, job.limits.bounds).estimate(trial.cells));
    } else {
      estimates.push_back(column_means_without(job, trial));
    }
  }
  return estimates;
}

double loss_of(const Trials& trials, const TrialEstimates& estimates,
               std::span<const double> column_scales) {
  double errors = 0;
  double scales = 0;
  double scaled_errors = 0;
  double count = 0;
  for_each_error(trials, estimates, [&](std::int64_t column, double /*truth*/, double error) {
    const double scale = column_scales[column];
    if (scale == 0) return;
    errors += error;
    scales += scale;
    scaled_errors += error / scale;
    ++count;
  });
  if (count == 0) return 0;
  const double loss = std::sqrt(errors / scales * scaled_errors / count);
  return std::isfinite(loss) ? loss : unlimited;
}

std::optional<Holdout> holdout_of(const Job& job, const Trials& trials,
                                  const TrialEstimates& estimates, const TrialEstimates& baseline) {
  if (trials.empty()) return std::nullopt;
  const Accuracy accuracy = accuracy_of(trials, estimates);
  if (!std::isfinite(accuracy.rmse)) return std::nullopt;
  return Holdout{.cells = hidden_count(trials),
                 .accuracy = accuracy,
                 .baseline = baseline_for(job.table),
                 .baseline_accuracy = accuracy_of(trials, baseline)};
}

}  // namespace gapless
