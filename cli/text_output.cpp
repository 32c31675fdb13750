#include <fmt/core.h>

#include "names.hpp"
#include "outcome.hpp"
#include "paths.hpp"
#include "plan_output.hpp"

namespace gapless::cli {
namespace {

using namespace words;

std::string line(std::string_view heading, const std::string& text) {
  return fmt::format("{:<9}{}\n", heading, printable(text));
}

template <class Counts>
std::string shape(const Counts& table) {
  return words::shape(table.rows, table.columns, table.known);
}

std::string source(const Request& request, const std::string& format) {
  return (request.paths.table == "-" ? "standard input" : request.paths.table) + ", " + format;
}

std::string errors(const Request& request, const FillSummary& summary) {
  if (!summary.holdout) return line("Error", "not measured: too few known cells to hide any");
  const Holdout& holdout = *summary.holdout;
  const auto row = [](std::string_view name, const Accuracy& accuracy) {
    return line("", fmt::format("  {:<15}NMAE {:<10}RMSE {}", name, percent(accuracy.nmae),
                                figure(accuracy.rmse)));
  };
  const bool is_from_model = request.command == Command::predict;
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

std::string text_of(const Request& request, const FillOutcome& outcome) {
  const FillSummary& summary = outcome.summary;
  std::string filled = counted(summary.filled, "cell");
  if (summary.fallback > 0)
    filled += ", and " + grouped(summary.fallback) + " with an average only";
  if (summary.unfilled > 0) filled += "; " + grouped(summary.unfilled) + " left empty";
  return line("Read", source(request, outcome.format)) + line("", shape(summary)) +
         line("Filled", filled) +
         line("Method", fmt::format("{}: {}", name(summary.method), details(summary))) +
         (summary.parts ? line("Parts", details(*summary.parts)) : "") + errors(request, summary) +
         coverage(request, summary) + line("Device", summary.device) + plan_lines(summary);
}

std::string text_of(const Request& request, const CompareOutcome& outcome) {
  const Comparison& comparison = outcome.comparison;
  const auto row = [](std::string_view method, std::string_view nmae, std::string_view rmse,
                      std::string_view rest) {
    return line("", fmt::format("  {:<19}{:>8}{:>12}{}", method, nmae, rmse, rest));
  };
  std::string text = line("Read", source(request, outcome.format)) + line("", shape(outcome.table));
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

std::string text_of(const Request& request, const InspectOutcome& outcome) {
  const Inspection& table = outcome.table;
  std::string text = line("Read", source(request, outcome.format)) + line("", shape(table));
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

std::string text_of(const Request& request, const GenerateOutcome& outcome) {
  return line("Made",
              fmt::format("{}: {}", name_of(request.generate.example), shape(outcome.table)));
}

std::string text_of(const Request& /*request*/, const Devices& devices) {
  std::string text =
      line("cpu", counted(devices.cpu_threads, "thread") + ", " + devices.cpu_instructions);
  for (const GpuInfo& gpu : devices.gpus) {
    text += line(fmt::format("cuda:{}", gpu.ordinal),
                 fmt::format("{}, {:.0f} GiB, compute capability {:.1f}", gpu.name,
                             static_cast<double>(gpu.memory_bytes) / (1 << 30),
                             gpu.compute_capability / 10.0));
  }
  if (devices.gpus.empty()) text += line("cuda", "not available: " + devices.why_no_gpu);
  return text;
}

}  // namespace

std::string as_text(const Request& request, const Outcome& outcome) {
  std::string text =
      std::visit([&](const auto& result) { return text_of(request, result); }, outcome.result);
  std::string written;
  for (const std::string& path : output_paths(request.paths)) {
    written.append(written.empty() ? "" : ", ").append(path == "-" ? "standard output" : path);
  }
  if (written.empty()) return text;
  return text + line("Wrote", fmt::format("{}, after {:.2f} s", written, outcome.seconds));
}

}  // namespace gapless::cli
