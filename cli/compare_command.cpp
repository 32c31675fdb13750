#include <fmt/core.h>

#include "command.hpp"
#include "running.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

using namespace words;

struct CompareOutcome {
  std::string format;
  Inspection table;
  Comparison comparison;
};

std::string text_of(const Request& request, const CompareOutcome& outcome) {
  const Comparison& comparison = outcome.comparison;
  const auto row = [](std::string_view method, std::string_view nmae, std::string_view rmse,
                      std::string_view rest) {
    return line("", fmt::format("  {:<19}{:>8}{:>12}{}", method, nmae, rmse, rest));
  };
  std::string text = read_lines(request, outcome.format, shape_text(outcome.table));
  if (comparison.period > 0) text += line("Period", counted(comparison.period, "step"));
  text += line("Error", "on " + counted(comparison.cells, "known cell") + " hidden like the holes");
  text += row("method", "NMAE", "RMSE", "   sampled  unsampled   seconds  device");
  if (comparison.baseline != Baseline::interpolation) {
    const Accuracy& accuracy = comparison.baseline_accuracy;
    text += row(name(comparison.baseline), percent(accuracy.nmae), figure(accuracy.rmse), "");
  }
  for (const MethodScore& score : comparison.scores) {
    text += row(name(score), percent(score.accuracy.nmae), figure(score.accuracy.rmse),
                fmt::format("{:>10}{:>11}{:>10.2f}  {}",
                            score.sampled_error ? percent(*score.sampled_error) : "-",
                            percent(score.unsampled_error), score.seconds, score.device));
  }
  return text;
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
  json.update(shape_json(outcome.table));
  json.update({{"period", period_or_null(comparison.period)},
               {"cells", comparison.cells},
               {"methods", methods}});
  json.update(baseline_json(comparison.baseline, comparison.baseline_accuracy));
  return json;
}

/// The page shows the default method's fills as well, unless a sparse table has too many holes.
void report_comparison(const Request& request, const TableFile& file, ReportOptions page,
                       Outputs& outputs) {
  constexpr std::int64_t most_sparse_cells = 1 << 24;
  const Context& context = request.context;
  const Table& table = file.table();
  FillOptions options = request.fill;
  options.level = page.level;
  options.batch = options.epochs = std::nullopt;
  if (!options.parts && !options.partition) options.hashes.reset();
  const auto write = [&](auto... wanted) {
    const auto result = fill(context, options, table, wanted...);
    page.warnings = joined(page.warnings, result.summary.warnings);
    write_report(context, page, table, wanted..., result, request.paths.report, outputs);
  };
  const auto* sparse = std::get_if<SparseMatrix>(&table.values);
  if (sparse && sparse->rows * sparse->columns > most_sparse_cells) {
    write(std::span<const Cell>{});
  } else {
    write();
  }
}

class Compare final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    add_report(parser, request);
    add_table(parser, request);
    add_tuning(parser, request.fill);
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const TableFile file = open_table(request, request.paths.table);
    const CompareOutcome found = about_file(request.paths.table, [&] {
      return CompareOutcome{file.format(), inspect(context, file.table()),
                            compare(context, request.fill, file.table())};
    });
    const std::vector<std::string> warnings = joined(file.warnings(), found.comparison.warnings);
    if (!request.paths.report.empty()) {
      ReportOptions page = report_options(request, file, warnings);
      page.comparison = found.comparison;
      report_comparison(request, file, std::move(page), outputs);
    }
    return {text_of(request, found), json_of(found), warnings};
  }
};

}  // namespace

Commands compare_commands() {
  return {{"compare", "Score every method on the same hidden cells", std::make_shared<Compare>()}};
}

}  // namespace gapless::cli
