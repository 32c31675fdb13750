#include "gapless/fill.hpp"

#include <memory>
#include <utility>

#include "complete/check_options.hpp"
#include "complete/choice.hpp"
#include "complete/interpolation.hpp"
#include "complete/learn.hpp"
#include "complete/resident.hpp"
#include "survey/oddities.hpp"
#include "survey/wild_cells.hpp"

namespace gapless {

Job job_to_fill(const Context& context, const FillOptions& options, const Table& table) {
  check_options(options, table);
  Job job(context, table);
  require_known_value(job.profile);
  job.level = options.level;
  return job;
}

Fitted screened(Job& given, const FillOptions& options, const PlausibleRanges& ranges,
                bool is_joint) {
  const Table& table = given.table;
  Fitted fitted;
  Warnings& warnings = fitted.summary.warnings;
  warn_of_empty_columns(table, given.profile, warnings);
  if (!is_joint) warn_of_empty_rows(table, given.profile, warnings);
  warn_of_zero_runs(given.context, table, given.profile, warnings);
  fitted.screening = std::make_unique<Screening>(given, ranges, warnings);
  const Profile& profile = fitted.screening->job().profile;
  fitted.screening->set_limits(limits_of(options, table, profile));
  for (const Moments& column : profile.columns) fitted.column_means.push_back(column.mean());
  return fitted;
}

std::pair<Fitted, Model> learn(Job& given, const FillOptions& options) {
  const Table& table = given.table;
  auto model = std::make_shared<Model::Parts>();
  model->ranges = plausible_ranges(given.context, table, given.profile);
  Fitted fitted = screened(given, options, model->ranges, false);
  const FillSummary& summary = fitted.summary;
  const Job& job = fitted.screening->job();
  model->ranges.records = records_of(job.profile, model->ranges);

  choose_and_fit(job, options, fitted, *model);
  set_reach(job, model->calibration, fitted);
  model->method = summary.method;
  model->column_labels = table.column_labels;
  model->column_means = fitted.column_means;
  model->time = time_kind_of(table);
  model->last_samples = last_samples(job);
  model->limits = job.limits;
  model->holdout = summary.holdout;
  return {std::move(fitted), Model(std::move(model))};
}

FilledTable fill_resident(const Context& context, const FillOptions& options, const Table& table) {
  Job job = job_to_fill(context, options, table);
  check_whole_table_fits(job);
  const auto [fitted, model] = learn(job, options);
  return whole_table(job, fitted, model);
}

FilledCells fill_resident(const Context& context, const FillOptions& options, const Table& table,
                          std::span<const Cell> wanted) {
  Job job = job_to_fill(context, options, table);
  check_wanted(table, wanted);
  const auto [fitted, model] = learn(job, options);
  return wanted_cells(job, fitted, model, wanted);
}

}  // namespace gapless
