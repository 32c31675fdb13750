#include "complete/clear_win.hpp"

#include <cmath>
#include <map>

#include "complete/low_rank_probe.hpp"
#include "survey/series.hpp"

namespace gapless {
namespace {

// More than one, since the blend is tuned on the cells that judge it, which is worth about one.
constexpr double standard_errors = 2;
constexpr double standard_errors_of_count = 3;
// No tuning brings the loss down to this share, so then only luck has to be ruled out.
constexpr double beyond_flattery = 0.75;

/// By how much the rival's absolute error is the greater, summed over a gap: the errors within one
/// gap go together, and are no evidence each on its own.
struct GapGain {
  std::int64_t column = 0;
  double gain = 0;
};

void add_gains(const TimeSeries& series, const Trial& trial, std::span<const double> estimates,
               std::span<const double> rival, std::int64_t columns, std::vector<GapGain>& gains) {
  std::vector<std::map<std::int64_t, double>> by_first_row(columns);
  series.for_gaps_around(trial.cells, [&](std::int64_t index, const Gap& gap) {
    const double truth = trial.truths[index];
    by_first_row[trial.cells[index].column][gap.rows.begin] +=
        std::abs(rival[index] - truth) - std::abs(estimates[index] - truth);
  });
  for (std::int64_t column = 0; column < columns; ++column) {
    for (const auto& [row, gain] : by_first_row[column]) gains.push_back({column, gain});
  }
}

/// What a unit of absolute error in each column adds to `loss_of`, up to a common factor.
std::vector<double> error_weights(const Trials& trials, const TrialEstimates& estimates,
                                  std::span<const double> scales) {
  double errors = 0;
  double scaled_errors = 0;
  for_each_error(trials, estimates, [&](std::int64_t column, double /*truth*/, double error) {
    if (scales[column] == 0) return;
    errors += error;
    scaled_errors += error / scales[column];
  });
  std::vector<double> weights;
  weights.reserve(scales.size());
  for (const double scale : scales) {
    weights.push_back(scale > 0 ? 1 / errors + 1 / scale / scaled_errors : 0);
  }
  return weights;
}

bool has_positive_mean(const Moments& values, double margin) {
  if (values.count() < 2) return false;
  const auto count = static_cast<double>(values.count());
  return values.mean() > margin * std::sqrt(values.scatter() / (count - 1) / count);
}

}  // namespace

bool wins_clearly(const Job& job, const Trials& trials, const CheckedCells& checked,
                  const TrialEstimates& rival) {
  const std::vector<double> scales = column_deviations(job.profile);
  const double loss = loss_of(checked.trials, checked.estimates, scales);
  const double rival_loss = loss_of(checked.trials, rival, scales);
  if (loss >= rival_loss) return false;
  std::vector<GapGain> gaps;
  for (std::size_t number = 0; number < checked.trials.size(); ++number) {
    const TimeSeries series(job.context, KnownCells(job.table, trials[number].cells));
    add_gains(series, checked.trials[number], checked.estimates[number], rival[number],
              std::ssize(scales), gaps);
  }
  const std::vector<double> weights = error_weights(checked.trials, rival, scales);
  Moments gains;
  Moments signs;
  for (const auto& [column, gain] : gaps) {
    gains.add(weights[column] * gain);
    if (gain != 0) signs.add(gain > 0 ? 1 : -1);
  }
  // That tuning flatters every trial alike, so the standard error is that of a single one.
  const bool may_be_flattery = loss >= beyond_flattery * rival_loss;
  const double per_trial =
      may_be_flattery ? std::sqrt(static_cast<double>(checked.trials.size())) : 1;
  // One huge gain is as large as its own standard error, so the count of gaps won may speak too.
  return has_positive_mean(gains, per_trial * standard_errors) ||
         has_positive_mean(signs, per_trial * standard_errors_of_count);
}

}  // namespace gapless
