#include "separate_numbers.hpp"

#include <fmt/core.h>

#include "gapless/separate_table.hpp"
#include "running.hpp"
#include "shared_options.hpp"

namespace gapless::cli {
namespace {

using namespace words;

void require(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorKind::bad_option, message);
}

Outcome outcome_of(const Request& request, const TableFile& file, const SeparatedTable& result,
                   const std::string& dictionary) {
  const auto shape_of = [&](const auto& cells) {
    return Inspection{cells.rows, cells.columns, result.known};
  };
  const Inspection table = std::visit(shape_of, file.table().values);
  std::string text = read_lines(request, file.format(), shape_text(table));
  text += line(
      "Split",
      fmt::format("{} of rank {}, in {} on {}",
                  dictionary.empty() ? "into a low-rank part" : "against " + input_name(dictionary),
                  result.rank, counted(result.iterations, "iteration"), result.device));
  Json json{{"format", file.format()}};
  json.update(shape_json(table));
  json.update({{"rank", result.rank},
               {"iterations", result.iterations},
               {"converged", result.converged},
               {"device", result.device}});
  if (!dictionary.empty()) {
    Optimality total;
    std::vector<double> objectives;
    for (const Optimality& vector : result.optimality) {
      total.objective += vector.objective;
      total.lower_bound += vector.lower_bound;
      objectives.push_back(vector.objective);
    }
    text += line("", fmt::format("objective {:.9g}; the optimum is at least {:.9g}",
                                 total.objective, total.lower_bound));
    json.update({{"objective", total.objective},
                 {"lower_bound", total.lower_bound},
                 {"objectives", objectives}});
  }
  return {text, json, joined(file.warnings(), result.warnings)};
}

}  // namespace

void add_number_flags(Parser& parser, Request& request, NumberFlags& flags) {
  Section tables(parser, "Tables");
  tables.word("--sparse", "FILE", flags.sparse, "The rest: the table less its clean part");
  tables.number<int>("--iterations", flags.iterations,
                     "The most to take (default: 5000, or 500 without a dictionary)");
  tables.number<double>("--rho", flags.rho, "The penalty of ADMM (default: from the data)");
  tables.choice("--solver", flags.solver, "Default: fast");
  tables.choice("--precision", flags.precision, "Default: that of the table");
  add_reading(parser, request.read);
}

void refuse_number_flags(const NumberFlags& flags) {
  require(
      flags.sparse.empty() && !flags.iterations && !flags.rho && !flags.solver && !flags.precision,
      "--sparse, --iterations, --rho, --solver and --precision are for tables, not frames");
}

Outcome separate_numbers(const Request& request, const std::string& dictionary,
                         SeparationOptions options, const NumberFlags& flags, Outputs& outputs) {
  const Context& context = request.context;
  const Paths& paths = request.paths;
  require(!dictionary.empty() || (!flags.rho && !flags.solver && !flags.precision),
          "--rho, --solver and --precision need a --dictionary");
  require_device(context);
  const TableFile file = open_table(request, paths.table);
  SeparatedTable result;
  if (dictionary.empty()) {
    PursuitOptions pursuit{.alpha = options.alpha};
    pursuit.tolerance = options.tolerance.value_or(pursuit.tolerance);
    pursuit.max_iterations = flags.iterations.value_or(pursuit.max_iterations);
    result =
        about_file(paths.table, [&] { return separate_table(context, pursuit, file.table()); });
  } else {
    options.rho = flags.rho;
    options.solver = flags.solver.value_or(options.solver);
    options.max_iterations = flags.iterations.value_or(options.max_iterations);
    const TableFile columns = open_table(request, dictionary);
    about_file(dictionary, [&] { detail::check_dictionary(columns.table(), file.table()); });
    result = about_file(paths.table, [&] {
      return separate_table(context, options, file.table(), columns.table(), flags.precision);
    });
    for (const std::string& warning : columns.warnings()) {
      result.warnings.push_back(input_name(dictionary) + ": " + warning);
    }
  }

  Outcome outcome = outcome_of(request, file, result, dictionary);
  if (!paths.report.empty()) {
    write_separation_report(report_options(request, file, outcome.warnings), file.table(),
                            result.clean, paths.report, outputs);
  }
  // The rest is made in the memory of the clean part, unless that has to be kept.
  if (is_held(request, paths.output)) {
    put_part(request, file, result.clean, paths.output, outputs);
  } else if (!paths.output.empty()) {
    write_part(context, file, result.clean, paths.output, outputs);
  }
  if (!flags.sparse.empty()) {
    put_part(request, file, sparse_part(file.table().values, std::move(result.clean)), flags.sparse,
             outputs);
  }
  return outcome;
}

}  // namespace gapless::cli
