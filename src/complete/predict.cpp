#include <cmath>
#include <utility>

#include "complete/als_predict.hpp"
#include "complete/check_options.hpp"
#include "complete/column_match.hpp"
#include "complete/cpu_only.hpp"
#include "complete/interpolation.hpp"
#include "complete/resident.hpp"
#include "complete/results.hpp"
#include "complete/temporal_predict.hpp"
#include "gapless/error.hpp"
#include "gapless/fill.hpp"
#include "survey/oddities.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

using Match = std::vector<std::int64_t>;

Job job_of(const Context& context, const Model::Parts& model, const Table& table,
           std::optional<double> level) {
  check_level(level);
  Job job(context, table);
  job.level = level;
  if (job.profile.row_counts.empty()) throw Error(ErrorKind::bad_input, "the table has no rows");
  const bool needs_time = !model.als || model.limits.limits_gaps();
  if (needs_time && time_kind_of(table) != model.time) {
    throw Error(ErrorKind::bad_input,
                model.time == TimeKind::clock
                    ? "the model works on timestamps, and the table has none; give it a first "
                      "column of them, or pass --time"
                    : "the model works on numbered time steps, and the table has none; give it a "
                      "first column named 'step', or pass --time or --time-axis");
  }
  return job;
}

void require_room(const Job& job, const Model::Parts& model, bool is_whole) {
  FillOptions like{.method = model.method, .level = job.level};
  if (model.als) {
    like.rank = model.als->members.front().recipe.settings.rank;
    like.ridge = 0;
  }
  require_resident(job.context, "predict, which holds all the new rows at once,", like, job.table,
                   is_whole);
}

Limits limits_for(const Model::Parts& model, const Profile& profile) {
  Limits limits = model.limits;
  if (limits.min_is_inferred && profile.all.min() < 0) limits.bounds.min = -unlimited;
  return limits;
}

PlausibleRanges matched_ranges(const Model::Parts& model, const Match& match) {
  if (model.ranges.centres.empty()) return {};
  return {in_table_order(model.ranges.centres, match, hole<>),
          in_table_order(model.ranges.reaches, match, hole<>),
          in_table_order(model.ranges.records, match, hole<>)};
}

SpreadModel matched_spreads(SpreadModel spreads, const Match& match) {
  spreads.noises = in_table_order(spreads.noises, match, ColumnNoise{.size = hole<>});
  spreads.column_factors = in_table_order(spreads.column_factors, match, 1.0);
  return spreads;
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

void apply_method(const Job& job, const Model::Parts& model, const Match& match, Fitted& fitted) {
  FillSummary& summary = fitted.summary;
  if (model.temporal && job.table.time) {
    return apply_temporal(job, *job.table.time, *model.temporal, match, fitted);
  }
  if (model.als) {
    fitted.estimator = apply_als(job, *model.als, match, fitted.column_means, summary);
  } else {
    note_cpu_only(job.context, summary);
    warn_of_empty_columns(job.table, job.profile, summary.warnings);
    fitted.estimator = std::make_unique<Interpolation>(
        TimeSeries(job.context, KnownCells(job.table), fitted.earlier), job.limits.bounds);
  }
  if (job.level && model.spreads) {
    fitted.spreads = modelled_spreads(job, matched_spreads(*model.spreads, match), fitted.earlier);
  }
}

Fitted apply_model(Job& given, const Model::Parts& model) {
  const Table& table = given.table;
  const Match match = match_columns(model, table);
  Fitted fitted{.summary = {.method = model.method, .holdout = model.holdout},
                .column_means = in_table_order(model.column_means, match, hole<>),
                .earlier = earlier_samples(model, table, match)};
  Warnings& warnings = fitted.summary.warnings;
  const Mentions unknown(std::ssize(match), [&](std::int64_t column) {
    return std::isnan(fitted.column_means[column]);
  });
  if (unknown.any()) {
    warnings.push_back("the model knows nothing of " + unknown.text("column", table.column_labels));
  }
  warn_of_empty_rows(table, given.profile, warnings);
  warn_of_zero_runs(given.context, table, given.profile, warnings);

  fitted.screening = std::make_unique<Screening>(given, matched_ranges(model, match), warnings);
  const Job& job = fitted.screening->job();
  if (2 * job.profile.all.count() < given.profile.all.count()) {
    warnings.emplace_back(
        "most values are far from all that the model has seen; if it was made with --counter, pass "
        "that here too");
  }
  fitted.screening->set_limits(limits_for(model, job.profile));
  apply_method(job, model, match, fitted);
  set_reach(job, model.calibration, fitted);
  return fitted;
}

}  // namespace

FilledTable predict(const Context& context, const Model& model, const Table& table,
                    std::optional<double> level) {
  Job job = job_of(context, model.parts(), table, level);
  check_whole_table_fits(job);
  require_room(job, model.parts(), true);
  return whole_table(job, apply_model(job, model.parts()), model);
}

FilledCells predict(const Context& context, const Model& model, const Table& table,
                    std::span<const Cell> wanted, std::optional<double> level) {
  Job job = job_of(context, model.parts(), table, level);
  check_wanted(table, wanted);
  require_room(job, model.parts(), false);
  return wanted_cells(job, apply_model(job, model.parts()), model, wanted);
}

}  // namespace gapless
