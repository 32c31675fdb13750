// Each method gets the table less the hidden cells, and goes through all of `fill` on it.
#include "gapless/compare.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>

#include "backends/open_device.hpp"
#include "complete/any_solver.hpp"
#include "complete/check_options.hpp"
#include "complete/learn.hpp"
#include "complete/resident.hpp"
#include "complete/scoring.hpp"
#include "complete/screening.hpp"
#include "complete/temporal_plan.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

// Known cells, over all trials, beyond which only `als` searches for a rank.
constexpr std::int64_t many_trial_cells = 250'000;
// The others then take its rank, up to this.
constexpr int quick_rank = 16;
// Beyond these, even one fit by a slow method takes longer than all the others together.
constexpr std::int64_t too_many_cells = 10'000'000;

/// Each method gets the settings that it takes, and the hidden gaps are never too long already.
FillOptions options_for(Method method, FillOptions options) {
  options.method = method;
  options.level.reset();
  options.max_gap_steps.reset();
  options.max_gap_seconds.reset();
  if (!is_low_rank(method) || (options.rank == 0 && !has_offsets(method))) options.rank.reset();
  if (!is_low_rank(method) || !has_ridge(method)) options.ridge.reset();
  if (is_low_rank(method) && method != Method::als) options.solver_step = SolverStep::automatic;
  if (!is_low_rank(method)) {
    options.parts.reset();
    options.partition.reset();
  }
  if (method == Method::lsh_sgd) {
    options.precision = Precision::automatic;
    return options;
  }
  options.batch.reset();
  if (method != Method::sgd) options.epochs.reset();
  if (!options.parts && !options.partition) options.hashes.reset();
  return options;
}

std::vector<Method> low_rank_methods(const Job& job, Warnings& warnings) {
  if (job.profile.all.count() > too_many_cells) {
    warnings.emplace_back(
        "lsh-sgd, srmf, nmf and svt are slow on a table of this size, and were left out; fill "
        "--method gives the error of each");
    return {Method::als, Method::sgd, Method::lmafit};
  }
  std::vector<Method> methods{Method::als, Method::sgd,    Method::lsh_sgd, Method::srmf,
                              Method::nmf, Method::lmafit, Method::svt};
  if (job.profile.all.min() < 0) std::erase(methods, Method::nmf);
  return methods;
}

/// Also settles the period in `options`, so that all methods use the same.
std::vector<Method> suitable_methods(const Job& job, FillOptions& options, Warnings& warnings) {
  std::vector<Method> methods = low_rank_methods(job, warnings);
  if (job.table.time) {
    const TemporalPlan plan = plan_of(job, options, *job.table.time);
    options.period_steps = plan.period;
    options.period_seconds.reset();
    methods.insert(methods.begin(), Method::interpolate);
    for (const Method method : {Method::seasonal, Method::tensor, Method::gaussian}) {
      if (!obstacle_to(method, job, plan)) methods.push_back(method);
    }
  }
  methods.push_back(Method::automatic);
  return methods;
}

/// The root of the squared errors over that of the squared values.
class RelativeError {
 public:
  void add(double truth, double estimate) {
    if (std::isnan(estimate)) return;
    errors_ += (estimate - truth) * (estimate - truth);
    sizes_ += truth * truth;
  }

  [[nodiscard]] double value() const {
    return errors_ == 0 ? 0 : std::sqrt(errors_ / (sizes_ > 0 ? sizes_ : errors_));
  }

 private:
  double errors_ = 0;
  double sizes_ = 0;
};

void add_known_cells(const Fitted& fitted, RelativeError& error) {
  constexpr std::size_t batch = 1 << 20;
  const Matrix& values = fitted.screening->job().table.values;
  std::vector<Cell> cells;
  std::vector<double> truths;
  const auto add_batch = [&] {
    const std::vector<double> estimates = fitted.estimator->estimate(cells);
    for (std::size_t at = 0; at < cells.size(); ++at) error.add(truths[at], estimates[at]);
    cells.clear();
    truths.clear();
  };
  for_each_known(values, [&](std::int64_t row, std::int64_t column, double value) {
    cells.push_back({row, column});
    truths.push_back(value);
    if (cells.size() == batch) add_batch();
  });
  add_batch();
}

/// `rank` is set to that of the fit, if it has one.
MethodScore score_of(const Job& job, const FillOptions& options, const Trials& trials,
                     std::optional<int>& rank) {
  MethodScore score{.method = options.method};
  TrialEstimates estimates;
  RelativeError sampled;
  RelativeError unsampled;
  for (const Trial& trial : trials) {
    const Table rest = without_cells(job.table, trial.cells);
    const auto start = std::chrono::steady_clock::now();
    Job given = job_to_fill(job.context, options, rest);
    const auto [fitted, model] = learn(given, options);
    const FilledCells filled = answer_cells(given, fitted, model, trial.cells);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    score.seconds += taken.count() / static_cast<double>(trials.size());
    score.used = filled.summary.method;
    score.device = filled.summary.device;
    if (filled.summary.low_rank) rank = filled.summary.low_rank->rank;
    std::vector<double>& values = estimates.emplace_back();
    for (const Answer& answer : filled.answers) {
      unsampled.add(trial.truths[values.size()], answer.value);
      values.push_back(answer.value);
    }
    // The other methods pass through the known cells.
    if (!model.parts().als) continue;
    add_known_cells(fitted, sampled);
    score.sampled_error = sampled.value();
  }
  score.accuracy = accuracy_of(trials, estimates);
  score.unsampled_error = unsampled.value();
  return score;
}

}  // namespace

Comparison compare(const Context& context, const FillOptions& options, const Table& table) {
  FillOptions shared = options;
  shared.method = Method::automatic;
  shared.level.reset();
  for (const Method method : {Method::als, Method::lsh_sgd}) {
    check_options(options_for(method, shared), table);
  }
  check_options({.max_gap_steps = shared.max_gap_steps, .max_gap_seconds = shared.max_gap_seconds},
                table);
  require_resident(context, "compare, which holds the whole table,", shared, table, true);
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
  const bool is_large = job.profile.all.count() * std::ssize(trials) > many_trial_cells;
  std::optional<int> rank;
  for (const Method method : suitable_methods(job, shared, comparison.warnings)) {
    FillOptions own = options_for(method, shared);
    if (is_large && rank && is_low_rank(method)) {
      own.effort = Effort::fast;
      // Without offsets, it takes a factor to hold the levels.
      own.rank =
          own.rank.value_or(std::clamp(*rank + (has_offsets(method) ? 0 : 1), 1, quick_rank));
    }
    std::optional<int> found;
    comparison.scores.push_back(score_of(job, own, trials, found));
    if (method == Method::als) rank = found;
  }
  comparison.period = static_cast<std::int64_t>(shared.period_steps.value_or(0));
  return comparison;
}

}  // namespace gapless
