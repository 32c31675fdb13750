#include "command.hpp"
#include "fill_outcome.hpp"
#include "gapless/counters.hpp"
#include "remote_fill.hpp"
#include "running.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

FillOptions options_of(const Request& request) {
  FillOptions options = request.fill;
  const Paths& paths = request.paths;
  if (!paths.cells.empty() || !paths.report.empty()) options.level = level_of(request);
  return options;
}

Outcome fill_from_file_to_file(const Request& request, Outputs& outputs) {
  const Paths& paths = request.paths;
  const FilledFile filled =
      fill_file(request.context, request.read, options_of(request),
                {paths.table, paths.wanted, paths.output, paths.cells, paths.saved_model}, outputs);
  return fill_outcome(request, filled.format, filled.summary);
}

/// For `predict`, and for a fill with a report, on a server or of what is held: all have the whole
/// table.
Outcome fill_in_memory(const Request& request, const std::optional<Model>& model,
                       const std::optional<RemoteFill>& remote, Outputs& outputs) {
  const Context& context = request.context;
  const Paths& paths = request.paths;
  const TableFile file = open_table(request, paths.table);

  const FillOptions options = options_of(request);
  const auto complete = [&](auto... wanted) {
    return about_file(paths.table, [&] {
      if (remote) return fill_remotely(context, *remote, options, file.table(), wanted...);
      return model ? predict(context, *model, file.table(), wanted..., options.level)
                   : fill(context, options, file.table(), wanted...);
    });
  };
  const auto conclude = [&](const auto& result, auto... wanted) {
    Outcome outcome = fill_outcome(request, file.format(), result.summary, model.has_value());
    outcome.warnings = joined(file.warnings(), outcome.warnings);
    put_model(request, result.model, outputs);
    if (!paths.report.empty()) {
      ReportOptions page = report_options(request, file, outcome.warnings);
      page.is_prediction = model.has_value();
      write_report(context, page, file.table(), wanted..., result, paths.report, outputs);
    }
    return outcome;
  };

  if (!paths.wanted.empty()) {
    const WantedCells wanted(context, paths.wanted, file);
    const FilledCells result =
        keep_totals(file.table(), totals_of(file), options, wanted.cells(), complete);
    if (!paths.output.empty()) {
      wanted.write_answers(result.answers, request.fill.level.has_value(), paths.output, outputs);
    }
    return conclude(result, wanted.cells());
  }
  FilledTable result = keep_totals(file.table(), totals_of(file), options, complete());
  if (!paths.cells.empty()) {
    file.write_cells(context, result.values, result.intervals, paths.cells, outputs);
  }
  Outcome outcome = conclude(result);
  if (request.fill.level && result.intervals) {
    hold(request, "<lower>", file, result.intervals->lower);
    hold(request, "<upper>", file, result.intervals->upper);
  }
  put_filled(request, file, std::move(result.values), outputs);
  return outcome;
}

Outcome fill_on_gpu(const Request& request, const GpuTable& table, Outputs& outputs) {
  const Paths& paths = request.paths;
  const FilledInPlace result =
      about_file(paths.table, [&] { return fill_in_place(request.context, request.fill, table); });
  put_model(request, result.model, outputs);
  return fill_outcome(request, "in a GPU's memory", result.summary);
}

bool holds_anything(const Request& request) {
  const Paths& paths = request.paths;
  const bool holds_bounds = request.held != nullptr && request.fill.level;
  return holds_bounds || is_held(request, paths.table) || is_held(request, paths.output) ||
         is_held(request, paths.saved_model);
}

bool asks_for_nothing_else(const Request& request) {
  const Paths& paths = request.paths;
  return !request.json && paths.cells.empty() &&
         (!paths.wanted.empty() || (paths.saved_model.empty() && paths.report.empty()));
}

class Fill final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    add_results(parser, request);
    Section results(parser, "Results");
    results.word("--save", "FILE", request.paths.saved_model, "A model for predict");
    results.word("--checkpoint", "FILE", request.fill.checkpoint,
                 "Keeps the progress, to go on from after a kill");
    add_table(parser, request);
    Section(parser, "Method")
        .choice("--method", request.fill.method,
                "auto picks and combines on known cells that it hides");
    add_tuning(parser, request.fill);
    server_.declare(parser);
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override { return server_.inputs(); }

  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return asks_for_nothing_else(request);
  }

  [[nodiscard]] bool is_shared(const Request& request) const override {
    return request.paths.report.empty() && !server_.is_given() && !holds_anything(request);
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    const std::optional<RemoteFill> remote = server_.settings(request);
    if (const Held* held = request.held; held != nullptr && held->gpu_table)
      return fill_on_gpu(request, *held->gpu_table, outputs);
    if (is_shared(request)) return fill_from_file_to_file(request, outputs);
    Outcome outcome = fill_in_memory(request, std::nullopt, remote, outputs);
    if (remote) tell_of_server(*remote, outcome);
    return outcome;
  }

 private:
  RemoteFillFlags server_;
};

class Predict final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    Section(parser, "Reading").word("model", "FILE", model_, "From fill --save").required();
    add_results(parser, request);
    add_table(parser, request);
  }

  [[nodiscard]] std::vector<std::string> other_inputs() const override { return {model_}; }

  [[nodiscard]] bool defaults_to_stdout(const Request& request) const override {
    return asks_for_nothing_else(request);
  }

  Outcome run(const Request& request, Outputs& outputs) override {
    return fill_in_memory(
        request,
        is_held(request, model_) ? request.held->model : load_model(request.context, model_),
        std::nullopt, outputs);
  }

 private:
  std::string model_;
};

}  // namespace

Commands fill_commands() {
  return {{"fill", "Fill the holes of a table, and say how well", std::make_shared<Fill>()},
          {"predict", "Fill new rows from a saved model", std::make_shared<Predict>()}};
}

}  // namespace gapless::cli
