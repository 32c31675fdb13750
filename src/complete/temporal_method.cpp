#include "complete/temporal_method.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "backends/open_device.hpp"
#include "complete/temporal_estimator.hpp"

namespace gapless {
namespace {

temporal::Family family_of(Method method) {
  switch (method) {
    case Method::seasonal:
      return temporal::Family::seasonal;
    case Method::tensor:
      return temporal::Family::tensor;
    case Method::gaussian:
      return temporal::Family::gaussian;
    default:
      return temporal::Family::blend;
  }
}

GridMap map_of(const Job& job, const TemporalPlan& plan) {
  GridMap map{plan.grid, std::vector<std::int64_t>(job.profile.columns.size()),
              units_of(job.profile)};
  std::iota(map.series_of_column.begin(), map.series_of_column.end(), 0);
  return map;
}

}  // namespace

TemporalMethod::TemporalMethod(const Job& job, Method method, Effort effort,
                               const TemporalPlan& plan, const Trials& trials)
    : job_(job),
      map_(map_of(job, plan)),
      part_{.period = plan.period,
            .step = plan.step,
            .anchor_time = plan.anchor_time,
            .anchor_step = plan.grid.step_of_row[plan.grid.anchor_row],
            .units = map_.units} {
  const temporal::Settings settings{family_of(method), plan.period, effort == Effort::fast};
  const auto device = open_device(
      job.context, temporal::fit_operations(plan.grid.steps(), std::ssize(map_.units), settings));
  device_name_ = device->name();
  DenseMatrix<float> storage;
  const DenseMatrix<float>& grid = map_.grid_of(job, storage);
  const auto fit_without = [&](std::vector<Cell> hidden, bool wants_spreads) {
    for (Cell& cell : hidden) cell = map_.on_grid(cell);
    return temporal::fit(job.context, *device, grid, hidden, settings, wants_spreads);
  };

  // Some trials of a small table miss its one long gap, and so teach nothing of it.
  const auto fullest =
      std::ranges::max_element(trials, {}, [](const Trial& trial) { return trial.cells.size(); });
  temporal::Fit fit =
      fit_without(trials.empty() ? std::vector<Cell>() : fullest->cells, job.level.has_value());
  fills_ = std::move(fit.fills);
  part_.learned = std::move(fit.learned);
  for (const Trial& trial : trials) {
    add_checks(trial, &trial == &*fullest ? fit.checks : fit_without(trial.cells, false).checks);
  }
}

void TemporalMethod::add_checks(const Trial& trial, const std::vector<temporal::Check>& checks) {
  Trial& kept = checked_.trials.emplace_back();
  std::vector<double>& estimates = checked_.estimates.emplace_back();
  std::vector<double>& spreads = checked_.spreads.emplace_back();
  std::vector<std::int64_t>& indices = checked_indices_.emplace_back();
  for (const temporal::Check& check : checks) {
    const Cell& cell = trial.cells[check.hidden_index];
    const SeriesUnit& unit = map_.units[cell.column];
    indices.push_back(check.hidden_index);
    kept.cells.push_back(cell);
    kept.truths.push_back(trial.truths[check.hidden_index]);
    estimates.push_back(job_.limits.bounds.clamp(unit.restored(check.estimate)));
    spreads.push_back(unit.scale * check.spread);
  }
}

TrialEstimates TemporalMethod::on_checked(const TrialEstimates& estimates) const {
  TrialEstimates picked(estimates.size());
  for (std::size_t number = 0; number < estimates.size(); ++number) {
    for (const std::int64_t index : checked_indices_[number]) {
      picked[number].push_back(estimates[number][index]);
    }
  }
  return picked;
}

void TemporalMethod::finish(Fitted& fitted, Model::Parts& model) {
  adopt_fills(job_, map_, std::move(fills_), fitted);
  fitted.summary.period = part_.period;
  model.temporal = std::move(part_);
}

}  // namespace gapless
