#include "gapless/fill.hpp"

#include <memory>
#include <optional>
#include <utility>

#include "complete/als_method.hpp"
#include "complete/check_options.hpp"
#include "complete/host_device.hpp"
#include "complete/interpolation.hpp"
#include "complete/results.hpp"
#include "gapless/error.hpp"
#include "survey/oddities.hpp"

namespace gapless {
namespace {

// Among fewer hidden cells than this the winner owes a part of its score to luck, so its error is
// measured again on others.
constexpr std::int64_t luck_free_count = 10'000;

Job job_of(const Context& context, const FillOptions& options, const Table& table) {
  check_options(options, table);
  Job job(context, table);
  if (job.profile.all.count() == 0) {
    throw Error(ErrorKind::bad_input, "the table has no known value to fill from");
  }
  job.limits = limits_of(options, table, job.profile);
  return job;
}

Method method_asked(const FillOptions& options, const Table& table) {
  const bool only_als_fits = options.rank || options.ridge || !table.time;
  return options.method == Method::automatic && only_als_fits ? Method::als : options.method;
}

/// Tries the methods that the options allow on hidden cells, and fits the best to all known cells.
std::unique_ptr<Estimator> choose_and_fit(const Job& job, const FillOptions& options,
                                          FillSummary& summary, Model::Parts& model) {
  const Method asked = method_asked(options, job.table);
  const Trials trials = draw_trials(job, Purpose::choosing);
  const TrialEstimates baseline = baseline_estimates(job, trials);

  std::unique_ptr<AlsMethod> als;
  if (asked == Method::interpolate) {
    note_cpu_only(job.context, summary);
  } else {
    als = std::make_unique<AlsMethod>(job, options, trials,
                                      asked == Method::automatic ? &baseline : nullptr);
    summary.device = als->device_name();
  }
  const bool has_chosen = als && als->has_choice();
  if (asked == Method::automatic && !als->beats_rival()) als.reset();

  if (has_chosen && hidden_count(trials) < luck_free_count) {
    const Trials fresh = draw_trials(job, Purpose::reporting);
    const TrialEstimates simple = baseline_estimates(job, fresh);
    summary.holdout = holdout_of(job, fresh, als ? als->estimates_on(fresh) : simple, simple);
  } else {
    summary.holdout = holdout_of(job, trials, als ? als->estimates() : baseline, baseline);
  }

  summary.method = als ? Method::als : Method::interpolate;
  if (als) return als->finish(summary, model);
  return std::make_unique<Interpolation>(TimeSeries(job.context, KnownCells(job.table)),
                                         job.limits.bounds);
}

std::pair<Fitted, Model> learn(const Job& job, const FillOptions& options) {
  Fitted fitted;
  FillSummary& summary = fitted.summary;
  warn_of_empty_columns(job.table, job.profile, summary.warnings);
  warn_of_empty_rows(job.table, job.profile, summary.warnings);
  warn_of_zero_runs(job.context, job.table, job.profile, summary.warnings);
  for (const Moments& column : job.profile.columns) fitted.column_means.push_back(column.mean());

  auto model = std::make_shared<Model::Parts>();
  fitted.estimator = choose_and_fit(job, options, summary, *model);
  model->method = summary.method;
  model->column_labels = job.table.column_labels;
  model->column_means = fitted.column_means;
  model->time = time_kind_of(job.table);
  model->last_samples = last_samples(job);
  model->limits = job.limits;
  model->holdout = summary.holdout;
  return {std::move(fitted), Model(std::move(model))};
}

}  // namespace

FilledTable fill(const Context& context, const FillOptions& options, const Table& table) {
  const Job job = job_of(context, options, table);
  check_whole_table_fits(job);
  const auto [fitted, model] = learn(job, options);
  return whole_table(job, fitted, model);
}

FilledCells fill(const Context& context, const FillOptions& options, const Table& table,
                 std::span<const Cell> wanted) {
  const Job job = job_of(context, options, table);
  check_wanted(job, wanted);
  const auto [fitted, model] = learn(job, options);
  return wanted_cells(job, fitted, model, wanted);
}

}  // namespace gapless
