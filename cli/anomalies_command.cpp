#include <fmt/core.h>

#include <algorithm>

#include "command.hpp"
#include "gapless/anomalies.hpp"
#include "gapless/separate_table.hpp"
#include "running.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

using namespace words;

std::string text_of(const TableFile& file, const Event& event) {
  const auto label = [&](const std::vector<std::string>& labels, std::int64_t index) {
    return labels.empty() ? std::to_string(index + file.first_number()) : labels[index];
  };
  const Table& table = file.table();
  std::string series = label(table.column_labels, event.column);
  if (!event.other_columns.empty())
    series += " and " + counted(std::ssize(event.other_columns), "other");
  return fmt::format("{} at {}: {} where {} was expected; score {}", series,
                     label(table.row_labels, event.peak_row), figure(event.observed),
                     figure(event.expected), figure(event.score));
}

Outcome outcome_of(const Request& request, const TableFile& file, const Anomalies& found) {
  const auto shape_of = [&](const auto& cells) {
    return Inspection{cells.rows, cells.columns, found.known};
  };
  const Inspection table = std::visit(shape_of, file.table().values);
  const auto widespread = std::ranges::count_if(
      found.events, [](const Event& event) { return !event.other_columns.empty(); });
  std::string text = read_lines(request, file.format(), shape_text(table));
  text += line("Normal",
               fmt::format("{}{}, on {}",
                           found.period > 0 ? "a period of " + period(found.period, 0) + ", " : "",
                           counted(found.rank, "shared factor"), found.device));
  text += line("Events",
               fmt::format("{} with a score of {} or more; {} across many series",
                           grouped(std::ssize(found.events)), figure(found.threshold), widespread));
  for (std::size_t rank = 0; rank < std::min<std::size_t>(3, found.events.size()); ++rank) {
    text += line(rank == 0 ? "Top" : "", text_of(file, found.events[rank]));
  }
  Json json{{"format", file.format()}};
  json.update(shape_json(table));
  json.update({{"events", found.events.size()},
               {"widespread", widespread},
               {"threshold", found.threshold},
               {"period", period_or_null(found.period)},
               {"rank", found.rank},
               {"device", found.device}});
  return {text, json, joined(file.warnings(), found.warnings)};
}

class FindAnomalies final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    add_table(parser, request);
    Section judging(parser, "Judging");
    const Option top = judging.number<std::int64_t>(
        "--top", options_.top, "List this many events (default: all that score 6 or more)");
    judging.number<double>("--per-day", options_.per_day, "List this many a day, on average")
        .excludes(top);
    judging.word("--model", "FILE", model_, "Check against a saved normal, with its threshold");
    Section results(parser, "Results");
    Paths& paths = request.paths;
    results.word("-o,--output", "FILE", paths.output,
                 "The events, by falling score (default: stdout)");
    results.word("--normal", "FILE", normal_, "The expected value of every cell");
    results.word("--save", "FILE", paths.saved_model, "The normal and the threshold, for --model");
    results.word("--report", "FILE.html", paths.report, "One page with pictures, for a browser");
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override { return {model_}; }
  [[nodiscard]] std::vector<std::string> other_outputs() const override { return {normal_}; }
  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return !request.json && request.paths.saved_model.empty();
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const Context& context = request.context;
    const Paths& paths = request.paths;
    require_device(context);
    if (!model_.empty()) options_.model = load_normal_model(context, model_);
    options_.with_normal = !normal_.empty();
    const TableFile file = open_table(request, paths.table);
    Anomalies found =
        about_file(paths.table, [&] { return find_anomalies(context, options_, file.table()); });

    Outcome outcome = outcome_of(request, file, found);
    if (!paths.output.empty()) write_events(file, found.events, paths.output, outputs);
    if (found.normal) put_part(request, file, std::move(*found.normal), normal_, outputs);
    if (!paths.saved_model.empty()) save_model(found.model, paths.saved_model, outputs);
    if (!paths.report.empty()) {
      ReportOptions page = report_options(request, file, outcome.warnings);
      page.is_prediction = options_.model.has_value();
      write_report(page, file.table(), found, paths.report, outputs);
    }
    return outcome;
  }

 private:
  AnomalyOptions options_;
  std::string model_;
  std::string normal_;
};

}  // namespace

Commands anomaly_commands() {
  return {{"anomalies", "List what is not normal in a table", std::make_shared<FindAnomalies>()}};
}

}  // namespace gapless::cli
