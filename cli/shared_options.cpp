#include "shared_options.hpp"

namespace gapless::cli {
namespace {

/// A sign, or its name.
char parse_sign(const std::string& option, const std::string& value, const std::string& wanted) {
  constexpr std::array<std::pair<std::string_view, char>, 6> names = {{{"comma", ','},
                                                                       {"semicolon", ';'},
                                                                       {"tab", '\t'},
                                                                       {"\\t", '\t'},
                                                                       {"space", ' '},
                                                                       {"point", '.'}}};
  for (const auto& [name, sign] : names) {
    if (value == name) return sign;
  }
  if (value.size() != 1) reject_value(option, value, wanted);
  return value.front();
}

}  // namespace

void add_common(Parser& command, Request& request) {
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
  options.flag("--racy", "Allow results that vary from run to run; only map gains by it",
               [&] { request.racy = true; });
  options.flag("--json", "Print one JSON object in place of the summary",
               [&] { request.json = true; });
  options.flag("-q,--quiet", "No summary and no progress bar", [&] { request.quiet = true; });
}

void add_table(Parser& command, Request& request) {
  Section(command, "Reading")
      .word("table", "FILE", request.paths.table,
            "CSV, .npy, .mtx or an export, plain or .gz; - is stdin")
      .required();
  add_reading(command, request.read);
}

void add_time_options(Parser& command, TimeOptions& times) {
  Section options(command, "Reading");
  options.word("--timezone", "ZONE", times.zone,
               "Of times without an offset, such as America/Toronto (default: UTC)");
  options.choice("--date-order", times.date_order,
                 "Of dates such as 03/04/2024 (default: what the rows show)");
}

void add_reading(Parser& command, ReadOptions& read) {
  add_dialect(command, read.csv);
  Section options(command, "Reading");
  options.word("--time", "NAME", read.time, "The column that holds the time, or two as DATE,TIME");
  add_time_options(command, read.times);
  options.list("--key", "NAME,NAME", read.keys, "The columns that name a long table's series");
  options.word("--row", "NAME", read.row, "The column that names a long table's rows");
  options.word("--column", "NAME", read.column, "The column that names a long table's columns");
  options.list("--value", "NAME,NAME", read.values, "The columns that hold a long table's values");
  options.list("--ignore", "NAME,NAME", read.ignored, "Columns that are copied, and not read");
  options.list("--missing", "VALUE,VALUE", read.missing,
               "More values that mean a hole, such as 0,-1");
  options.choice("--duplicates", read.duplicates, "How to merge different values for one cell");
  options.text("--step", "SPAN", "Put rows on a regular grid, such as 5m",
               [&](const std::string& value) {
                 read.step = parse_span("--step", value).amount;
                 if (read.step == 0) reject_value("--step", value, "a length above 0");
               });
  const Option counter =
      options.flag("--counter", "The values are cumulative: work on their rates per second",
                   [&] { read.counter = true; });
  options
      .number<int>("--counter-bits", read.counter_bits,
                   "32 or 64: where counters wrap (default: the readings tell)")
      .needs(counter);
  options.text("--time-axis", "0|1", "Rows (0) or columns (1) of an unlabelled file are time",
               [&](const std::string& value) {
                 if (value != "0" && value != "1") reject_value("--time-axis", value, "0 or 1");
                 read.time_axis = value == "1" ? 1 : 0;
               });
}

void add_dialect(Parser& command, CsvOptions& csv) {
  Section options(command, "CSV dialect (default: found from the contents)");
  options.word("--encoding", "NAME", csv.encoding, "Such as windows-1251 or shift_jis");
  options.text("--delimiter", "SIGN", "comma, semicolon, tab, space, or a sign such as |",
               [&](const std::string& value) {
                 csv.delimiter =
                     parse_sign("--delimiter", value, "comma, semicolon, tab, space or one sign");
               });
  options.text("--decimal", "point|comma", "The decimal mark; the other one marks thousands",
               [&](const std::string& value) {
                 csv.decimal_mark = parse_sign("--decimal", value, "point or comma");
               });
  options.number<int>("--skip", csv.skipped_lines, "The number of lines above the table");
  options.text("--header", "yes|no", "Whether the table's first line names its columns",
               [&](const std::string& value) {
                 if (value != "yes" && value != "no") reject_value("--header", value, "yes or no");
                 csv.has_header = value == "yes";
               });
}

void add_report(Parser& command, Request& request) {
  Section options(command, "Results");
  options.word("--report", "FILE.html", request.paths.report,
               "One page with pictures, for a browser");
  options.text("--level", "SHARE", "The share of true values that intervals hold (default: 0.9)",
               [&](const std::string& value) { request.fill.level = parse_level(value); });
}

void add_results(Parser& command, Request& request) {
  Section options(command, "Results");
  Paths& paths = request.paths;
  options.word("-o,--output", "FILE", paths.output, "The filled table (default: stdout)");
  const Option cells = options.word("--cells", "FILE", paths.cells,
                                    "One line for each hole, with its fill and interval");
  options.word("--at", "FILE", paths.wanted, "Answer only for the cells that this file lists")
      .excludes(cells);
  add_report(command, request);
}

void add_tuning(Parser& command, FillOptions& fill) {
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
  als.flag("--no-offsets", "No constant for each row and column", [&] { fill.offsets = false; });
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
  parts.choice("--partition", fill.partition,
               "How to group them (default: hash). Without --parts, their number is searched for");
  parts.number<int>("--hashes", fill.hashes, "Number of hash functions (default: 1)");
}

}  // namespace gapless::cli
