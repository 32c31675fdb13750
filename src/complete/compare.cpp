// Each method gets the table less the hidden cells, and goes through all of `fill` on it.
#include "gapless/compare.hpp"

#include <chrono>
#include <memory>

#include "backends/open_device.hpp"
#include "complete/check_options.hpp"
#include "complete/scoring.hpp"
#include "complete/screening.hpp"
#include "complete/temporal_plan.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

/// A rank or ridge is for `als` alone, and the hidden gaps are never too long already.
FillOptions options_for(Method method, FillOptions options) {
  options.method = method;
  options.level.reset();
  options.max_gap_steps.reset();
  options.max_gap_seconds.reset();
  if (method != Method::als) {
    options.rank.reset();
    options.ridge.reset();
  }
  return options;
}

/// Also settles the period in `options`, so that all methods use the same.
std::vector<Method> suitable_methods(const Job& job, FillOptions& options) {
  if (!job.table.time) return {Method::als, Method::automatic};
  const TemporalPlan plan = plan_of(job, options, *job.table.time);
  options.period_steps = plan.period;
  options.period_seconds.reset();
  std::vector<Method> methods{Method::interpolate, Method::als};
  for (const Method method : {Method::seasonal, Method::tensor, Method::gaussian}) {
    if (!obstacle_to(method, job, plan)) methods.push_back(method);
  }
  methods.push_back(Method::automatic);
  return methods;
}

MethodScore score_of(const Job& job, const FillOptions& options, const Trials& trials) {
  MethodScore score{.method = options.method};
  TrialEstimates estimates;
  for (const Trial& trial : trials) {
    const Table rest = without_cells(job.table, trial.cells);
    const auto start = std::chrono::steady_clock::now();
    const FilledCells filled = fill(job.context, options, rest, trial.cells);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    score.seconds += taken.count() / static_cast<double>(trials.size());
    score.used = filled.summary.method;
    score.device = filled.summary.device;
    std::vector<double>& values = estimates.emplace_back();
    for (const Answer& answer : filled.answers) values.push_back(answer.value);
  }
  score.accuracy = accuracy_of(trials, estimates);
  return score;
}

}  // namespace

Comparison compare(const Context& context, const FillOptions& options, const Table& table) {
  FillOptions shared = options;
  shared.method = Method::automatic;
  shared.level.reset();
  check_options(shared, table);
  Job given(context, table);
  Comparison comparison;
  Screening screening(given, plausible_ranges(given.context, table, given.profile),
                      comparison.warnings);
  screening.set_limits(limits_of(shared, table, screening.job().profile));
  const Job& job = screening.job();

  const Trials trials =
      job.profile.all.count() > 0 ? draw_trials(job, Purpose::comparing) : Trials();
  if (trials.empty()) {
    throw Error(ErrorKind::bad_input, "the table has too few known values to hide any of them");
  }
  comparison.cells = hidden_count(trials);
  comparison.baseline = baseline_for(table);
  comparison.baseline_accuracy = accuracy_of(trials, baseline_estimates(job, trials));

  // Held throughout, so that the start of a GPU is not charged to the first method.
  const std::unique_ptr<Device> started = open_device(context, 0);
  for (const Method method : suitable_methods(job, shared)) {
    comparison.scores.push_back(score_of(job, options_for(method, shared), trials));
  }
  comparison.period = static_cast<std::int64_t>(shared.period_steps.value_or(0));
  return comparison;
}

}  // namespace gapless
