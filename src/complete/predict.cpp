#include <cmath>
#include <utility>

#include "complete/als_predict.hpp"
#include "complete/column_match.hpp"
#include "complete/host_device.hpp"
#include "complete/interpolation.hpp"
#include "complete/results.hpp"
#include "gapless/error.hpp"
#include "gapless/fill.hpp"
#include "survey/oddities.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

using Match = std::vector<std::int64_t>;

Job job_of(const Context& context, const Model::Parts& model, const Table& table) {
  Job job(context, table);
  job.limits = model.limits;
  if (job.profile.row_counts.empty()) throw Error(ErrorKind::bad_input, "the table has no rows");
  const bool needs_time = model.method == Method::interpolate || model.limits.limits_gaps();
  if (needs_time && time_kind_of(table) != model.time) {
    throw Error(ErrorKind::bad_input,
                model.time == TimeKind::clock
                    ? "the model works on timestamps, and the table has none; give it a first "
                      "column of them, or pass --time"
                    : "the model works on numbered time steps, and the table has none; give it a "
                      "first column named 'step', or pass --time or --time-axis");
  }
  if (model.limits.min_is_inferred && job.profile.all.min() < 0) job.limits.bounds.min = -unlimited;
  return job;
}

/// The model's last samples, where they lie before the table's first row.
std::vector<Sample> earlier_samples(const Model::Parts& model, const Table& table,
                                    const Match& match) {
  if (!table.time || time_kind_of(table) != model.time) return {};
  const double start = table.time->times.front();
  std::vector<Sample> earlier = in_table_order(model.last_samples, match, Sample{});
  for (Sample& sample : earlier) {
    if (sample.time >= start) sample = {};
  }
  return earlier;
}

Fitted apply_model(const Job& job, const Model::Parts& model) {
  const Match match = match_columns(model, job.table);
  Fitted fitted{.summary = {.method = model.method, .holdout = model.holdout},
                .column_means = in_table_order(model.column_means, match, hole<>),
                .earlier = earlier_samples(model, job.table, match)};
  FillSummary& summary = fitted.summary;
  const Mentions unknown(std::ssize(match), [&](std::int64_t column) {
    return std::isnan(fitted.column_means[column]);
  });
  if (unknown.any()) {
    summary.warnings.push_back("the model knows nothing of " +
                               unknown.text("column", job.table.column_labels));
  }
  warn_of_empty_rows(job.table, job.profile, summary.warnings);
  warn_of_zero_runs(job.context, job.table, job.profile, summary.warnings);

  if (model.als) {
    fitted.estimator = apply_als(job, *model.als, match, summary);
  } else {
    note_cpu_only(job.context, summary);
    warn_of_empty_columns(job.table, job.profile, summary.warnings);
    fitted.estimator = std::make_unique<Interpolation>(
        TimeSeries(job.context, KnownCells(job.table), fitted.earlier), job.limits.bounds);
  }
  return fitted;
}

}  // namespace

FilledTable predict(const Context& context, const Model& model, const Table& table,
                    std::optional<double> /*level*/) {
  const Job job = job_of(context, model.parts(), table);
  check_whole_table_fits(job);
  return whole_table(job, apply_model(job, model.parts()), model);
}

FilledCells predict(const Context& context, const Model& model, const Table& table,
                    std::span<const Cell> wanted, std::optional<double> /*level*/) {
  const Job job = job_of(context, model.parts(), table);
  check_wanted(job, wanted);
  return wanted_cells(job, apply_model(job, model.parts()), model, wanted);
}

}  // namespace gapless
