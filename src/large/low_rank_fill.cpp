#include "large/low_rank_fill.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "complete/als_estimator.hpp"
#include "complete/als_method.hpp"
#include "complete/als_summary.hpp"
#include "complete/check_options.hpp"
#include "complete/interpolation.hpp"
#include "large/parting.hpp"
#include "large/probe.hpp"
#include "large/sample.hpp"
#include "large/scaled_rows.hpp"
#include "scale/budget.hpp"
#include "survey/wild_cells.hpp"

namespace gapless {
namespace {

std::shared_ptr<Model::Parts> model_of(const Job& whole, const Probe& probe, const FactorJob& work,
                                       const DenseMatrix<double>& right) {
  auto model = std::make_shared<Model::Parts>();
  model->column_labels = whole.table.column_labels;
  for (const Moments& column : whole.profile.columns) model->column_means.push_back(column.mean());
  model->time = time_kind_of(whole.table);
  model->last_samples = last_samples(probe.job());
  model->ranges = probe.ranges();
  model->ranges.records = records_of(whole.profile, model->ranges);
  model->limits = whole.limits;
  const Scaling& scaling = work.frame.scaling;
  model->als = {.precision = work.precision,
                .scaling = {scaling.centres, scaling.scales, 0, {scaling.rows.treatment}}};
  if (work.job.wants_model) model->als->members.push_back({{work.settings}, right});
  return model;
}

void warn_of_plain_model(const LargeJob& job, Warnings& warnings) {
  const FillOptions& options = job.options;
  if (options.method == Method::sgd && !job.descends()) {
    warnings.emplace_back(
        "stochastic descent cannot be shared among ranks, so its model was fitted by least "
        "squares, "
        "as with --method als; use one device and one process for sgd");
  }
  if (options.ridge) return;
  const bool is_open = options.method == Method::automatic && !names_low_rank_setting(options);
  warnings.push_back(
      std::string("one plain model was fitted, without ") +
      (is_open ? "the blend of models, the use of symmetry or " : "") +
      "the weighting of lines by their noise; a fill that fits in memory, on one device and with "
      "no --checkpoint, leaves nothing out and may err less");
}

/// Every column is constant, so there is nothing to fit.
LargeFactors no_factors(const FactorJob& work) {
  const std::int64_t width = work.settings.rank + (work.settings.offsets ? 2 : 0);
  const auto zeros = [width](RowRange rows) {
    return DenseMatrix<double>{rows.size(), width, std::vector<double>(rows.size() * width)};
  };
  return {zeros, zeros({}), {.converged = true}};
}

std::string device_names(const Team& team) {
  std::string names = team.front()->name();
  for (std::size_t rank = 1; rank < team.size(); ++rank) {
    const std::string name = team[rank]->name();
    names += "," + name.substr(name.find(':') + 1);
  }
  return names;
}

}  // namespace

OneModel fit_one_model(const LargeJob& job, const Passes& passes) {
  const FillOptions options = for_one_model(job);
  const Precision precision = precision_for(options);
  const std::int64_t host_bytes = job.host_bytes - facts_bytes(job);
  const Team& team = passes.team;

  Probe probe(job);
  Facts facts = passes.survey(probe.ranges());
  Job whole(job.context, job.table, facts.profile);
  whole.limits = limits_of(options, job.table, whole.profile);
  probe.hide(job, facts, whole.limits);
  std::vector<Cell> unseen;
  std::ranges::merge(facts.set_aside, probe.hidden(), std::back_inserter(unseen), precedes);
  const bool refits = facts.known() <= too_many_to_refit && unseen.size() > facts.set_aside.size();
  Checkpointing checkpoint{options.checkpoint, facts.fingerprint};
  if (!refits) {
    for (const Cell& cell : unseen) checkpoint.fingerprint += cell.row * (cell.column + 1);
  }
  const SampledSettings chosen = settings_on_a_sample(job, facts, checkpoint);
  Frame frame(whole, scaling_of(job, facts, probe.treatment()));

  OneModel result{{.known = facts.known(), .device = device_names(team), .sampled = chosen.known}};
  FillSummary& summary = result.summary;
  const AlsSetup setup{whole, frame, *team.front(), precision};
  const int rank = static_cast<int>(std::min<std::int64_t>(
      {chosen.rank, whole.profile.used_rows, std::max<std::int64_t>(1, frame.columns.size())}));
  FactorJob work{job,
                 facts,
                 frame,
                 team,
                 precision,
                 AlsSearch(setup, options).settings_for(rank, chosen.ridge),
                 facts.set_aside,
                 host_bytes - probe.bytes(),
                 checkpoint,
                 [&](const Plan& plan) {
                   summary.plan = plan;
                   job.tell(plan);
                 }};
  if (refits) {
    work.host_bytes -= kept_bytes(job, rank, work.host_bytes);
  } else {
    work.left_out = unseen;
  }
  const auto fit = [&] { return frame.columns.size() > 0 ? passes.fit(work) : no_factors(work); };
  LargeFactors factors = fit();
  LargeFactors tried;
  if (refits) {
    work.left_out = unseen;
    work.checkpoint = {};
    work.on_plan = nullptr;
    tried = fit();
  }
  if (!job.world.is_first()) return result;

  check_finite({{{}, factors.right}});
  warn_of_empty_columns(job.table, whole.profile, summary.warnings);
  warn_of_empty_rows(job.table, whole.profile, summary.warnings);
  warn_of_set_aside(job, facts, summary.warnings);
  describe_fit(setup, options, work.settings, {.outcome = factors.outcome},
               links_of(job, whole.profile), summary);
  summary.resumed = factors.resumed_sweeps;
  const std::shared_ptr<Model::Parts> model = model_of(whole, probe, work, factors.right);
  model->method = summary.method;
  if (!refits) {
    tried = factors;
    probe.solve_again(work, factors);
  }
  probe.judge(FactorFills(job, whole, frame, std::move(tried)), *model);
  summary.filled = frame.rows.size() * whole.profile.used_columns - summary.known;
  result.fills = std::make_unique<FactorFills>(job, whole, std::move(frame), std::move(factors));
  summary.holdout = model->holdout;
  warn_of_a_poor_fit(summary);
  if (options.level && model->calibration.errors.empty()) warn_of_no_intervals(summary);
  result.model = Model(model);
  result.fills->adopt(result.model);
  return result;
}

LargeFill fill_by_one_model(const LargeJob& job) {
  require_memory("this fill", facts_bytes(job), job.host_bytes);
  const Team team =
      open_team(job.context, fit_operations(job.cells.rows(), job.cells.columns(),
                                            job.cells.stored(), job.options.rank.value_or(32)));
  job.tell(likely_plan(job, team, job.host_bytes - facts_bytes(job)));
  const auto survey = [&](const PlausibleRanges& ranges) { return facts_of(job, ranges); };
  OneModel fitted = fit_one_model(job, {team, survey, fit_factors});
  LargeFill result{std::move(fitted.summary)};
  if (!job.world.is_first()) return result;

  warn_of_plain_model(job, result.summary.warnings);
  result.model = std::move(fitted.model);
  if (job.wanted) {
    result.answers = fitted.fills->answers(*job.wanted);
  } else {
    result.fills = std::move(fitted.fills);
  }
  return result;
}

}  // namespace gapless
