#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "gapless/words.hpp"
#include "report/charts.hpp"
#include "report/page.hpp"
#include "report/sections.hpp"

namespace gapless::report {
namespace {

constexpr std::string_view errors_heading = "How the methods compare";
constexpr std::string_view coverage_heading = "Do the intervals hold?";

struct Entrant {
  Html name;
  Accuracy accuracy;
  const MethodScore* score = nullptr;  ///< Only in a comparison.
};

Entrant entrant(Baseline baseline, const Accuracy& accuracy) {
  return {with_note(words::name(baseline), "the simple baseline"), accuracy};
}

std::vector<Entrant> entrants_of(const Comparison& comparison) {
  std::vector<Entrant> entrants;
  if (comparison.baseline != Baseline::interpolation) {
    entrants.push_back(entrant(comparison.baseline, comparison.baseline_accuracy));
  }
  for (const MethodScore& score : comparison.scores) {
    entrants.push_back(
        {with_note(words::name(score), words::description(score.method)), score.accuracy, &score});
  }
  return entrants;
}

std::vector<Entrant> entrants_of(Method method, const Holdout& holdout) {
  std::vector<Entrant> entrants = {entrant(holdout.baseline, holdout.baseline_accuracy)};
  if (method != Method::interpolate) {
    entrants.push_back(
        {with_note(words::name(method), words::description(method)), holdout.accuracy});
  }
  return entrants;
}

std::array<std::string, 3> comparison_cells(const MethodScore* score) {
  if (score == nullptr) return {};
  return {score->sampled_error ? words::percent(*score->sampled_error) : "",
          words::percent(score->unsampled_error), fmt::format("{:.2f} s", score->seconds)};
}

Html errors_table(const std::vector<Entrant>& entrants, bool is_comparison) {
  const auto [best, worst] = std::ranges::minmax_element(
      entrants, {}, [](const Entrant& each) { return each.accuracy.nmae; });
  std::vector<DataRow> rows;
  for (const auto& [name, accuracy, score] : entrants) {
    const Html nmae = with_bar(words::percent(accuracy.nmae), accuracy.nmae / worst->accuracy.nmae);
    rows.push_back(
        {{name, nmae, words::figure(accuracy.rmse)}, accuracy.nmae == best->accuracy.nmae});
    if (!is_comparison) continue;
    for (const std::string& text : comparison_cells(score)) rows.back().cells.emplace_back(text);
  }
  std::vector<std::string> titles = {"Method", "NMAE", "RMSE"};
  if (is_comparison) titles.insert(titles.end(), {"Sampled", "Unsampled", "Time"});
  return data_table(titles, rows);
}

std::string errors_lead(std::int64_t cells, bool is_from_model) {
  return fmt::format(
      "Errors on {}, hidden {}. NMAE is the sum of absolute errors over the sum of absolute "
      "values.",
      words::counted(cells, "known cell"),
      is_from_model ? "when the model was made" : "in gaps like the real ones");
}

}  // namespace

Html errors_section(const ReportOptions& options, const FillSummary& summary) {
  if (options.comparison) {
    return section(errors_heading,
                   errors_lead(options.comparison->cells, false) +
                       " Sampled and unsampled are the RMSE over the root mean square of the "
                       "values, on the cells that a method was given and on the hidden ones.",
                   errors_table(entrants_of(*options.comparison), true));
  }
  if (!summary.holdout) {
    return section(errors_heading, "Not measured: too few cells are known to hide any.");
  }
  return section(errors_heading, errors_lead(summary.holdout->cells, options.is_prediction),
                 errors_table(entrants_of(summary.method, *summary.holdout), false) +
                     element(R"(p class="lead")", element("code", "gapless compare") +
                                                      " scores and times every method."));
}

Html coverage_section(const FillSummary& summary) {
  if (!summary.holdout || summary.holdout->coverage.empty()) {
    return section(coverage_heading, "Not measured: too few cells could be hidden.");
  }
  LineChart chart{.name = "Promised against achieved coverage",
                  .across = {"level of the interval", AxisScale::percent},
                  .up = {"", AxisScale::percent}};
  Trace promised{.name = "promised", .shape = TraceShape::dashed, .tone = Tone::guide};
  Trace achieved{.name = "achieved", .shape = TraceShape::big_dots, .tone = Tone::filled};
  for (const Coverage& level : summary.holdout->coverage) {
    const std::int64_t place = std::ssize(chart.across.positions);
    chart.across.positions.push_back(level.promised);
    promised.points.push_back({place, level.promised});
    achieved.points.push_back({place, level.achieved});
  }
  chart.views.push_back({.traces = {std::move(promised), std::move(achieved)}});
  return section(coverage_heading,
                 "The share of hidden cells that fell within their interval. Points below the "
                 "dashed line mean that intervals are too narrow.",
                 draw(chart));
}

Html summary_section(const ReportOptions& options, const FillSummary& summary) {
  std::string left = summary.unfilled > 0 ? words::grouped(summary.unfilled) : "none";
  left += " left empty";
  if (summary.fallback > 0) {
    left += fmt::format("; {} more with an average only", words::grouped(summary.fallback));
  }
  std::vector<Headline> list = {
      {"Cells filled", words::grouped(summary.filled), left},
      {"Method", std::string(words::name(summary.method)), words::details(summary)}};
  if (summary.parts)
    list.push_back(
        {"Parts", std::to_string(summary.parts->sizes.size()), words::details(*summary.parts)});
  if (options.comparison && summary.filled == 0) list.erase(list.begin());
  if (!summary.holdout) return headlines(list);

  const Holdout& holdout = *summary.holdout;
  const std::string on_trial = "of the cells hidden for a trial";
  list.push_back({"Expected error (NMAE)", words::percent(holdout.accuracy.nmae),
                  summary.method == Method::interpolate
                      ? on_trial
                      : fmt::format("{} has {}", words::name(holdout.baseline),
                                    words::percent(holdout.baseline_accuracy.nmae))});
  if (const auto level = words::coverage_near(holdout, options.level)) {
    list.push_back({words::percent(level->promised) + " intervals held",
                    words::percent(level->achieved), on_trial});
  }
  return headlines(list);
}

}  // namespace gapless::report
