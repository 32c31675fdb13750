// The only file of the command that includes nlohmann-json, which is slow to compile.
#include <nlohmann/json.hpp>

#include "names.hpp"
#include "outcome.hpp"
#include "plan_output.hpp"

namespace gapless::cli {
namespace {

using Json = nlohmann::ordered_json;

Json period_or_null(std::int64_t steps) {
  return steps > 0 ? Json(steps) : Json();
}

Json json_of(Baseline baseline, const Accuracy& accuracy) {
  return {{"baseline", words::name(baseline)},
          {"baseline_nmae", accuracy.nmae},
          {"baseline_rmse", accuracy.rmse}};
}

Json json_of(const Holdout& holdout) {
  Json coverage = Json::array();
  for (const Coverage& level : holdout.coverage) {
    coverage.push_back({{"promised", level.promised}, {"achieved", level.achieved}});
  }
  Json json{
      {"nmae", holdout.accuracy.nmae}, {"rmse", holdout.accuracy.rmse}, {"cells", holdout.cells}};
  json.update(json_of(holdout.baseline, holdout.baseline_accuracy));
  json["coverage"] = coverage;
  return json;
}

Json json_of(const PartsSummary& parts) {
  return {{"partition", name_of(parts.partition)},
          {"sizes", parts.sizes},
          {"compactness", parts.compactness},
          {"separation", parts.separation}};
}

Json json_of(const FillOutcome& outcome) {
  const FillSummary& summary = outcome.summary;
  Json json{{"format", outcome.format},     {"rows", summary.rows},
            {"columns", summary.columns},   {"known", summary.known},
            {"filled", summary.filled},     {"fallback", summary.fallback},
            {"unfilled", summary.unfilled}, {"method", name_of(summary.method)}};
  if (summary.als) {
    const AlsSummary& als = *summary.als;
    json.update({{"rank", als.rank},
                 {"ridge", als.ridge},
                 {"offsets", als.offsets},
                 {"precision", name_of(als.precision)},
                 {"als_step", als.solver_step ? Json(name_of(*als.solver_step)) : Json()},
                 {"sweeps", als.sweeps},
                 {"converged", als.converged}});
  }
  if (summary.parts) json["parts"] = json_of(*summary.parts);
  json["period"] = period_or_null(summary.period);
  json["device"] = summary.device;
  const Plan& plan = summary.plan;
  json["plan"] = {
      {"residence", residence_of(plan)}, {"shards", plan.shards}, {"ranks", plan.ranks}};
  if (plan.row_groups > 0) json["plan"]["groups"] = {plan.row_groups, plan.column_groups};
  json["sampled"] = summary.sampled;
  json["resumed"] = summary.resumed;
  json["holdout"] = summary.holdout ? json_of(*summary.holdout) : Json();
  return json;
}

Json shape_of(const Inspection& table) {
  return {{"rows", table.rows},
          {"columns", table.columns},
          {"known", table.known},
          {"holes", table.rows * table.columns - table.known}};
}

Json json_of(const CompareOutcome& outcome) {
  const Comparison& comparison = outcome.comparison;
  Json methods = Json::array();
  for (const MethodScore& score : comparison.scores) {
    methods.push_back({{"method", name_of(score.method)},
                       {"used", name_of(score.used)},
                       {"nmae", score.accuracy.nmae},
                       {"rmse", score.accuracy.rmse},
                       {"sampled_error", score.sampled_error ? Json(*score.sampled_error) : Json()},
                       {"unsampled_error", score.unsampled_error},
                       {"seconds", score.seconds},
                       {"device", score.device}});
  }
  Json json{{"format", outcome.format}};
  json.update(shape_of(outcome.table));
  json.update({{"period", period_or_null(comparison.period)},
               {"cells", comparison.cells},
               {"methods", methods}});
  json.update(json_of(comparison.baseline, comparison.baseline_accuracy));
  return json;
}

Json json_of(const InspectOutcome& outcome) {
  const Inspection& table = outcome.table;
  Json json{{"format", outcome.format}};
  json.update(shape_of(table));
  json.update({{"empty_rows", table.empty_rows},
               {"empty_columns", table.empty_columns},
               {"constant_columns", table.constant_columns},
               {"min", table.min},
               {"mean", table.mean},
               {"max", table.max},
               {"symmetric", table.symmetric},
               {"omega_rank", nullptr},
               {"time", nullptr}});
  if (outcome.rank)
    json["omega_rank"] = {{"rank", outcome.rank->rank},
                          {"is_lower_bound", outcome.rank->is_lower_bound}};
  if (table.time) {
    json["time"] = {{"first", outcome.first_row},
                    {"last", outcome.last_row},
                    {"step", table.time->step},
                    {"unit", outcome.is_clock ? "seconds" : "steps"},
                    {"period", period_or_null(table.time->period)},
                    {"skipped_steps", table.time->skipped_steps},
                    {"gaps", table.time->gaps},
                    {"longest_gap", table.time->longest_gap}};
  }
  return json;
}

Json json_of(const GenerateOutcome& outcome) {
  return shape_of(outcome.table);
}

Json json_of(const Devices& devices) {
  Json gpus = Json::array();
  for (const GpuInfo& gpu : devices.gpus) {
    gpus.push_back({{"device", "cuda:" + std::to_string(gpu.ordinal)},
                    {"name", gpu.name},
                    {"memory_bytes", gpu.memory_bytes},
                    {"compute_capability", gpu.compute_capability / 10.0}});
  }
  return {{"cpu", {{"threads", devices.cpu_threads}, {"instructions", devices.cpu_instructions}}},
          {"gpus", gpus},
          {"why_no_gpu", gpus.empty() ? Json(devices.why_no_gpu) : Json()}};
}

}  // namespace

std::string as_json(const Outcome& outcome) {
  Json json = std::visit([](const auto& result) { return json_of(result); }, outcome.result);
  json["seconds"] = outcome.seconds;
  json["warnings"] = outcome.warnings;
  // Labels may be in any encoding; what is not UTF-8 becomes U+FFFD.
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace gapless::cli
