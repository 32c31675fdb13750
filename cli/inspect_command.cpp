#include <fmt/core.h>

#include "command.hpp"
#include "command_line.hpp"
#include "gapless/examine.hpp"
#include "running.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"

namespace gapless::cli {
namespace {

using namespace words;

struct InspectOutcome {
  std::string format;
  Inspection table;
  std::optional<OmegaRank> rank;
  bool is_clock = false;
  std::string first_row;  ///< Labels, where there are any.
  std::string last_row;
};

std::string fact_lines(const Examination& found) {
  std::string text;
  for (auto [name, fact] : found.facts) {
    std::ranges::replace(name, '_', ' ');
    text += line(text.empty() ? "As" : "", name.append(": ").append(fact));
  }
  return text;
}

std::string text_of(const Request& request, const InspectOutcome& outcome,
                    const std::string& facts) {
  const Inspection& table = outcome.table;
  std::string text = read_lines(request, outcome.format, shape_text(table)) + facts;
  std::string holes = grouped(table.rows * table.columns - table.known);
  if (table.time) {
    const TimeInspection& time = *table.time;
    std::string grid = "a step of " + (outcome.is_clock ? duration(time.step) : figure(time.step));
    if (!outcome.first_row.empty()) {
      grid = fmt::format("{} to {}, {}", outcome.first_row, outcome.last_row, grid);
    }
    if (time.skipped_steps > 0) grid += ", " + counted(time.skipped_steps, "step") + " skipped";
    text += line("Time", grid);
    text += line("Period", time.period > 0 ? period(time.period, outcome.is_clock ? time.step : 0)
                                           : "none found");
    if (time.gaps > 0) {
      holes += fmt::format("; {}, the longest of {}", counted(time.gaps, "gap"),
                           counted(time.longest_gap, "row"));
    }
  } else {
    text += line("Time", table.symmetric ? "none: a symmetric matrix" : "none: a plain matrix");
  }
  if (table.empty_rows > 0) holes += "; " + counted(table.empty_rows, "empty row");
  if (table.empty_columns > 0) holes += "; " + counted(table.empty_columns, "empty column");
  text += line("Holes", holes);
  if (table.known == 0) return text;
  std::string values =
      fmt::format("{} to {}, mean {}", figure(table.min), figure(table.max), figure(table.mean));
  if (table.constant_columns > 0)
    values += "; " + counted(table.constant_columns, "constant column");
  text += line("Values", values);
  if (!outcome.rank) return text;
  return text + line("Rank", fmt::format("{} {}, for 99% of the squared values",
                                         outcome.rank->is_lower_bound ? "at least" : "about",
                                         outcome.rank->rank));
}

Json json_of(const InspectOutcome& outcome) {
  const Inspection& table = outcome.table;
  Json json{{"format", outcome.format}};
  json.update(shape_json(table));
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

class Inspect final : public Command {
 public:
  void declare(Parser& parser, Request& request) override {
    add_table(parser, request);
    keep_given_options(parser, given_);
  }

  Outcome run(const Request& request, Outputs& /*outputs*/) override {
    require_device(request.context);
    const std::string& path = request.paths.table;
    const Examination reading = is_held(request, path)
                                    ? Examination{open_table(request, path)}
                                    : examine(request.context, path, request.read);
    if (!reading.file) {
      tell_what_was_found(request, reading);
      std::rethrow_exception(reading.failure);
    }
    const TableFile& file = *reading.file;
    const Table& table = file.table();
    InspectOutcome found{.format = file.format(),
                         .table = about_file(path, [&] { return inspect(request.context, table); }),
                         .rank = omega_rank(request.context, table),
                         .is_clock = table.time && table.time->is_clock};
    if (!table.row_labels.empty()) {
      found.first_row = table.row_labels.front();
      found.last_row = table.row_labels.back();
    }
    Outcome outcome{text_of(request, found, fact_lines(reading)), json_of(found),
                    joined(reading.doubts, joined(file.warnings(), found.table.warnings))};
    // A command line is of no use in Python.
    if (request.held == nullptr) add_advice(request, reading, outcome);
    return outcome;
  }

 private:
  static void tell_what_was_found(const Request& request, const Examination& reading) {
    if (!request.quiet && !reading.facts.empty()) {
      print(stderr, line("Read", input_name(request.paths.table)) + fact_lines(reading));
    }
    for (const std::string& doubt : reading.doubts) complain("warning", doubt);
  }

  void add_advice(const Request& request, const Examination& reading, Outcome& outcome) const {
    std::vector<std::string> options = given_;
    options.insert(options.end(), reading.options.begin(), reading.options.end());
    const std::vector<std::string> fill = fill_words(request.paths.table, options);
    outcome.text += line("Fill", shell_line(fill));
    if (!reading.doubts.empty()) {
      outcome.text += line("", "This guesses at what would stop `fill`; check the warnings first");
    }
    Json& facts = outcome.json["reading"] = Json::object();
    for (const auto& [name, fact] : reading.facts) facts[name] = fact;
    outcome.json.update(
        {{"doubts", reading.doubts}, {"command", shell_line(fill)}, {"arguments", fill}});
  }

  std::vector<std::string> given_;
};

}  // namespace

Commands inspect_commands() {
  return {{"inspect", "Show how a file is read, and its holes", std::make_shared<Inspect>()}};
}

}  // namespace gapless::cli
