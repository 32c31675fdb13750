#include "fill_outcome.hpp"

#include <fmt/core.h>

#include "names.hpp"
#include "plan_output.hpp"

namespace gapless::cli {
namespace {

using namespace words;

std::string errors(const FillSummary& summary, bool is_from_model) {
  if (!summary.holdout) return line("Error", "not measured: too few known cells to hide any");
  const Holdout& holdout = *summary.holdout;
  const auto row = [](std::string_view name, const Accuracy& accuracy) {
    return line("", fmt::format("  {:<15}NMAE {:<10}RMSE {}", name, percent(accuracy.nmae),
                                figure(accuracy.rmse)));
  };
  std::string text =
      line("Error", fmt::format("on {} hidden {}", counted(holdout.cells, "known cell"),
                                is_from_model ? "when the model was made" : "like the holes"));
  if (summary.method != Method::interpolate) text += row(name(summary.method), holdout.accuracy);
  return text + row(name(holdout.baseline), holdout.baseline_accuracy);
}

std::string coverage(const Request& request, const FillSummary& summary) {
  const auto level =
      summary.holdout ? coverage_near(*summary.holdout, level_of(request)) : std::nullopt;
  if (!level) return {};
  return line("Bounds", fmt::format("{} intervals held {} of the hidden cells",
                                    percent(level->promised), percent(level->achieved)));
}

std::string plan_lines(const FillSummary& summary) {
  std::string text = line("Plan", plan_text(summary.plan));
  if (summary.sampled > 0) {
    text += line("", "settings chosen on a sample of " + counted(summary.sampled, "known cell"));
  }
  if (summary.resumed == 0) return text;
  const char* step = summary.plan.row_groups > 0 ? "finished shard" : "sweep";
  return text + line("", "resumed from a checkpoint, after " + counted(summary.resumed, step));
}

std::string text_of(const Request& request, const FillSummary& summary, bool is_from_model) {
  std::string filled = counted(summary.filled, "cell");
  if (summary.fallback > 0)
    filled += ", and " + grouped(summary.fallback) + " with an average only";
  if (summary.unfilled > 0) filled += "; " + grouped(summary.unfilled) + " left empty";
  return line("Filled", filled) +
         line("Method", fmt::format("{}: {}", name(summary.method), details(summary))) +
         (summary.parts ? line("Parts", details(*summary.parts)) : "") +
         errors(summary, is_from_model) + coverage(request, summary) +
         line("Device", summary.device) + plan_lines(summary);
}

Json json_of(const Holdout& holdout) {
  Json coverage = Json::array();
  for (const Coverage& level : holdout.coverage) {
    coverage.push_back({{"promised", level.promised}, {"achieved", level.achieved}});
  }
  Json json{
      {"nmae", holdout.accuracy.nmae}, {"rmse", holdout.accuracy.rmse}, {"cells", holdout.cells}};
  json.update(baseline_json(holdout.baseline, holdout.baseline_accuracy));
  json["coverage"] = coverage;
  return json;
}

Json json_of(const PartsSummary& parts) {
  return {{"partition", name_of(parts.partition)},
          {"sizes", parts.sizes},
          {"compactness", parts.compactness},
          {"separation", parts.separation}};
}

Json json_of(const std::string& format, const FillSummary& summary) {
  Json json{{"format", format},
            {"rows", summary.rows},
            {"columns", summary.columns},
            {"known", summary.known},
            {"filled", summary.filled},
            {"fallback", summary.fallback},
            {"unfilled", summary.unfilled},
            {"method", name_of(summary.method)}};
  if (summary.low_rank) {
    const LowRankSummary& als = *summary.low_rank;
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

}  // namespace

Outcome fill_outcome(const Request& request, const std::string& format, const FillSummary& summary,
                     bool is_from_model) {
  return {read_lines(request, format, shape(summary.rows, summary.columns, summary.known)) +
              text_of(request, summary, is_from_model),
          json_of(format, summary), summary.warnings};
}

}  // namespace gapless::cli
