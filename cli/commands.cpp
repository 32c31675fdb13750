#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "gapless/gapless.hpp"
#include "outcome.hpp"

namespace gapless::cli {
namespace {

std::vector<std::string> joined(std::vector<std::string> first,
                                const std::vector<std::string>& second) {
  for (const std::string& text : second) {
    if (std::ranges::count(first, text) == 0) first.push_back(text);
  }
  return first;
}

/// The library sees a table and not its file, so the name is added to its complaints here.
template <class Work>
auto about_file(const std::string& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    throw Error(error.kind(), (path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

ReportOptions report_options(const Request& request, const TableFile& file,
                             const std::vector<std::string>& warnings) {
  const std::string& path = request.paths.table;
  return {.title = path == "-" ? "Standard input" : std::filesystem::path(path).filename().string(),
          .warnings = warnings,
          .level = level_of(request),
          .first_number = file.first_number(),
          .is_prediction = request.command == Command::predict};
}

FillOptions options_of(const Request& request) {
  FillOptions options = request.fill;
  const Paths& paths = request.paths;
  if (!paths.cells.empty() || !paths.report.empty()) options.level = level_of(request);
  return options;
}

Outcome run_fill_file(const Request& request, Outputs& outputs) {
  const Paths& paths = request.paths;
  const FilledFile filled =
      fill_file(request.context, request.read, options_of(request),
                {paths.table, paths.wanted, paths.output, paths.cells, paths.saved_model}, outputs);
  return {FillOutcome{filled.format, filled.summary}, filled.summary.warnings};
}

/// For `predict`, and for a fill with a report, which both hold the whole table.
Outcome run_fill(const Request& request, Outputs& outputs) {
  const Context& context = request.context;
  const Paths& paths = request.paths;
  std::optional<Model> model;
  if (request.command == Command::predict) model = load_model(context, paths.model);
  const TableFile file(context, paths.table, request.read);

  const FillOptions options = options_of(request);
  const auto complete = [&](auto... wanted) {
    return about_file(paths.table, [&] {
      return model ? predict(context, *model, file.table(), wanted..., options.level)
                   : fill(context, options, file.table(), wanted...);
    });
  };
  const auto conclude = [&](const auto& result, auto... wanted) {
    const std::vector<std::string> warnings = joined(file.warnings(), result.summary.warnings);
    if (!paths.saved_model.empty()) save_model(result.model, paths.saved_model, outputs);
    if (!paths.report.empty()) {
      write_report(context, report_options(request, file, warnings), file.table(), wanted...,
                   result, paths.report, outputs);
    }
    return Outcome{FillOutcome{file.format(), result.summary}, warnings};
  };

  if (!paths.wanted.empty()) {
    const WantedCells wanted(context, paths.wanted, file);
    const FilledCells result = complete(wanted.cells());
    if (!paths.output.empty()) {
      wanted.write_answers(result.answers, request.fill.level.has_value(), paths.output, outputs);
    }
    return conclude(result, wanted.cells());
  }
  const FilledTable result = complete();
  if (!paths.output.empty()) file.write_filled(context, result.values, paths.output, outputs);
  if (!paths.cells.empty()) {
    file.write_cells(context, result.values, result.intervals, paths.cells, outputs);
  }
  return conclude(result);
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

Outcome run_compare(const Request& request, Outputs& outputs) {
  const Context& context = request.context;
  const TableFile file(context, request.paths.table, request.read);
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
  return {found, warnings};
}

Outcome run_inspect(const Request& request) {
  const TableFile file(request.context, request.paths.table, request.read);
  const Table& table = file.table();
  InspectOutcome found{
      .format = file.format(),
      .table = about_file(request.paths.table, [&] { return inspect(request.context, table); }),
      .rank = omega_rank(request.context, table),
      .is_clock = table.time && table.time->is_clock};
  if (!table.row_labels.empty()) {
    found.first_row = table.row_labels.front();
    found.last_row = table.row_labels.back();
  }
  return {found, joined(file.warnings(), found.table.warnings)};
}

Outcome run_generate(const Request& request, Outputs& outputs) {
  const Context& context = request.context;
  const Generated generated = generate(context, request.generate);
  write_table(context, generated.table, request.paths.output, outputs);
  if (generated.truth) write_table(context, *generated.truth, request.paths.truth, outputs);
  return {GenerateOutcome{inspect(context, generated.table)}};
}

/// For commands that compute nothing on a GPU: asking for one that is absent is still an error.
void require_device(const Context& context) {
  if (context.device != DeviceKind::cuda) return;
  const Devices devices = list_devices();
  if (devices.gpus.empty()) {
    throw Error(ErrorKind::bad_option, "no GPU can be used: " + devices.why_no_gpu);
  }
}

Outcome dispatch(const Request& request, Outputs& outputs) {
  if (fills_from_file_to_file(request)) return run_fill_file(request, outputs);
  if (request.command == Command::fill || request.command == Command::predict) {
    return run_fill(request, outputs);
  }
  if (request.command == Command::compare) return run_compare(request, outputs);
  require_device(request.context);
  if (request.command == Command::inspect) return run_inspect(request);
  if (request.command == Command::generate) return run_generate(request, outputs);
  return {list_devices()};
}

}  // namespace

Outcome run(const Request& request) {
  const auto start = std::chrono::steady_clock::now();
  Outputs outputs;
  Outcome outcome = dispatch(request, outputs);
  if (request.context.should_stop()) throw Error(ErrorKind::interrupted, "interrupted");
  outputs.commit();
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

}  // namespace gapless::cli
