// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <utility>

#include "gapless/error.hpp"
#include "request.hpp"
#include "values.hpp"

namespace gapless::cli {
namespace {

/// Declares one section of a command's options.
class Section {
 public:
  Section(CLI::App& command, std::string title) : command_(command), title_(std::move(title)) {}

  CLI::Option* text(const std::string& name, const std::string& kind, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
    return command_.add_option_function<std::string>(name, take, help)
        ->type_name(kind)
        ->group(title_);
  }

  CLI::Option* word(const std::string& name, const std::string& kind, std::string& target,
                    const std::string& help) {
    return text(name, kind, help, [&target, name](const std::string& value) {
      if (value.empty()) reject_value(name, value, "a name");
      target = value;
    });
  }

  void list(const std::string& name, const std::string& kind, std::vector<std::string>& target,
            const std::string& help) {
    command_.add_option(name, target, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name(kind)
        ->group(title_);
  }

  template <class Number, class Target>
  void number(const std::string& name, Target& target, const std::string& help) {
    text(name, std::is_integral_v<Number> ? "N" : "X", help,
         [&target, name](const std::string& value) { target = parse_number<Number>(name, value); });
  }

  template <class Choice>
  CLI::Option* choice(const std::string& name, Choice& target, const std::string& help) {
    return text(name, list_of<Choice>(), help, [&target, name](const std::string& value) {
      target = parse_choice<Choice>(name, value);
    });
  }

  void flag(const std::string& name, bool& target, bool value, const std::string& help) {
    const auto set = [&target, value] { target = value; };
    command_.add_flag_callback(name, set, help)->group(title_);
  }

 private:
  CLI::App& command_;
  std::string title_;
};

void add_common(CLI::App& command, Request& request) {
  Section options(command, "Running");
  Context& context = request.context;
  options.text("--device", "auto|cpu|cuda[:N,N]", "Where to compute; auto picks the faster",
               [&](const std::string& value) { parse_device(value, context); });
  options.text("--threads", "N", "CPU threads (default: all)", [&](const std::string& value) {
    context.threads = parse_number<int>("--threads", value);
    if (context.threads < 1 || context.threads > 1024)
      reject_value("--threads", value, "1 to 1024");
  });
  options.text("--memory", "SIZE", "A cap on working memory, such as 2G (default: what is free)",
               [&](const std::string& value) { context.memory = parse_bytes("--memory", value); });
  options.number<std::uint64_t>("--seed", context.seed, "Seed of all random choices (default: 0)");
  command.add_flag("--racy")
      ->description("Allow results that vary from run to run; no method needs it")
      ->group("Running");
  options.flag("--json", request.json, true, "Print one JSON object in place of the summary");
  options.flag("-q,--quiet", request.quiet, true, "No summary and no progress bar");
}

void add_table(CLI::App& command, Request& request) {
  Section options(command, "Reading");
  ReadOptions& read = request.read;
  options.word("table", "FILE", request.paths.table, "CSV, .npy or .mtx, plain or .gz; - is stdin")
      ->required();
  options.word("--time", "NAME", read.time, "The column that holds the time");
  options.list("--key", "NAME,NAME", read.keys, "The columns that name a long table's series");
  options.word("--row", "NAME", read.row, "The column that names a long table's rows");
  options.word("--column", "NAME", read.column, "The column that names a long table's columns");
  options.word("--value", "NAME", read.value, "The column that holds a long table's values");
  options.list("--missing", "VALUE,VALUE", read.missing,
               "More values that mean a hole, such as 0,-1");
  options.choice("--duplicates", read.duplicates, "How to merge different values for one cell");
  options.text("--step", "SPAN", "Put rows on a regular grid, such as 5m",
               [&](const std::string& value) {
                 read.step = parse_span("--step", value).amount;
                 if (read.step == 0) reject_value("--step", value, "a length above 0");
               });
  options.text("--time-axis", "0|1", "Rows (0) or columns (1) of an unlabelled file are time",
               [&](const std::string& value) {
                 if (value != "0" && value != "1") reject_value("--time-axis", value, "0 or 1");
                 read.time_axis = value == "1" ? 1 : 0;
               });
}

void add_report(CLI::App& command, Request& request) {
  Section options(command, "Results");
  options.word("--report", "FILE.html", request.paths.report,
               "One page with pictures, for a browser");
  options.text("--level", "SHARE", "The share of true values that intervals hold (default: 0.9)",
               [&](const std::string& value) { request.fill.level = parse_level(value); });
}

void add_results(CLI::App& command, Request& request) {
  Section options(command, "Results");
  Paths& paths = request.paths;
  options.word("-o,--output", "FILE", paths.output, "The filled table (default: stdout)");
  CLI::Option* cells = options.word("--cells", "FILE", paths.cells,
                                    "One line for each hole, with its fill and interval");
  options.word("--at", "FILE", paths.wanted, "Answer only for the cells that this file lists")
      ->excludes(cells);
  add_report(command, request);
}

void add_tuning(CLI::App& command, FillOptions& fill) {
  Section method(command, "Method");
  method.choice("--effort", fill.effort, "fast gives up a little accuracy for much speed");
  method.text("--period", "SPAN", "The cycle: 1d, a number of steps, or 0 (default: searched for)",
              [&](const std::string& value) {
                const Span span = parse_span("--period", value);
                (span.is_seconds ? fill.period_seconds : fill.period_steps) = span.amount;
              });
  method.number<double>("--min", fill.min, "The lowest fill (default: 0 if no value is negative)");
  method.number<double>("--max", fill.max, "The highest fill");
  method.text("--max-gap", "SPAN", "Leave longer gaps empty: 2h, or a number of steps",
              [&](const std::string& value) {
                const Span span = parse_span("--max-gap", value);
                (span.is_seconds ? fill.max_gap_seconds : fill.max_gap_steps) = span.amount;
              });

  Section als(command, "Low-rank methods (als, sgd, lsh-sgd, srmf, nmf, lmafit, svt)");
  als.number<int>("--rank", fill.rank, "Number of factors (default: searched for)");
  als.number<double>("--ridge", fill.ridge, "Penalty on their size (default: searched for)");
  als.flag("--no-offsets", fill.offsets, false, "No constant for each row and column");
  als.choice("--precision", fill.precision, "Default: float32, or float64 below tolerance 1e-6");
  als.number<double>("--tolerance", fill.tolerance, "Stop this near the limit (default: 1e-4)");
  als.choice("--als-step", fill.solver_step, "Solve each step exactly, or by conjugate gradients");
  als.number<int>("--batch", fill.batch,
                  "lsh-sgd: cells of a row or column in an update (default: 1)");
  als.number<int>("--epochs", fill.epochs,
                  "sgd, lsh-sgd: the most passes over the cells (default: 200, 100)");

  Section parts(command, "Parts, for the low-rank methods");
  parts.number<int>("--parts", fill.parts,
                    "Complete this many groups of series, or of rows, each alone");
  parts.text("--partition", list_of<Partition>(),
             "How to group them (default: hash). Without --parts, their number is searched for",
             [&](const std::string& value) {
               fill.partition = parse_choice<Partition>("--partition", value);
             });
  parts.number<int>("--hashes", fill.hashes, "Number of hash functions (default: 1)");
}

void add_example(CLI::App& command, Request& request) {
  Section options(command, "Example");
  GenerateOptions& generate = request.generate;
  options.choice("kind", generate.example, "Time series, an exact product, or sparse stars")
      ->required();
  options.word("-o,--output", "FILE", request.paths.output, "The table (default: stdout)");
  options.word("--truth", "FILE", request.paths.truth, "The true values of its holes");
  options.number<std::int64_t>("--rows", generate.rows, "Rows, time steps or users");
  options.number<std::int64_t>("--columns", generate.columns, "Columns, series or items");
  options.number<int>("--rank", generate.rank, "Number of hidden factors");
  options.number<double>("--known", generate.known, "The share of cells that is known");
  options.number<double>("--noise", generate.noise, "Standard deviation of the noise");
  options.choice("--precision", generate.precision, "Of a dense table (default: float64)");
}

void add_commands(CLI::App& program, Request& request) {
  const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
    return *program.add_subcommand(name, help)->callback([&request, command] {
      request.command = command;
    });
  };

  CLI::App& fill = add(Command::fill, "fill", "Fill the holes of a table, and say how well");
  add_results(fill, request);
  Section(fill, "Results").word("--save", "FILE", request.paths.saved_model, "A model for predict");
  Section(fill, "Results")
      .word("--checkpoint", "FILE", request.fill.checkpoint,
            "Keeps the progress, to go on from after a kill");
  add_table(fill, request);
  Section(fill, "Method")
      .choice("--method", request.fill.method,
              "auto picks and combines on known cells that it hides");
  add_tuning(fill, request.fill);

  CLI::App& predict = add(Command::predict, "predict", "Fill new rows from a saved model");
  Section(predict, "Reading")
      .word("model", "FILE", request.paths.model, "From fill --save")
      ->required();
  add_results(predict, request);
  add_table(predict, request);

  CLI::App& compare =
      add(Command::compare, "compare", "Score every method on the same hidden cells");
  add_report(compare, request);
  add_table(compare, request);
  add_tuning(compare, request.fill);

  CLI::App& inspect = add(Command::inspect, "inspect", "Show how a file is read, and its holes");
  add_table(inspect, request);

  CLI::App& generate = add(Command::generate, "generate", "Make an example with known answers");
  add_example(generate, request);

  CLI::App& devices = add(Command::devices, "devices", "List the CPU and the GPUs");
  for (CLI::App* command : {&fill, &predict, &compare, &inspect, &generate, &devices}) {
    add_common(*command, request);
  }
}

}  // namespace

std::optional<Request> parse_arguments(int count, const char* const* arguments) {
  Request request;
  CLI::App program("Gapless fills the holes in tables of measurements.", "gapless");
  program.get_formatter()->column_width(34);
  program.set_version_flag("--version", "gapless " GAPLESS_VERSION);
  program.require_subcommand(0, 1);
  add_commands(program, request);
  program.footer(
      "Try:\n  gapless generate traffic -o traffic.csv\n  gapless fill traffic.csv -o filled.csv");
  try {
    program.parse(count, arguments);
  } catch (const CLI::Success& finished) {
    program.exit(finished);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    const std::string command = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw Error(ErrorKind::bad_option,
                std::string(error.what()) + "; see `gapless " + command + "--help`");
  }
  if (program.get_subcommands().empty()) {
    std::cerr << program.help();
    throw Error(ErrorKind::bad_option, "name one of the commands above");
  }
  request.generate.with_truth = !request.paths.truth.empty();
  return request;
}

}  // namespace gapless::cli
