#include <memory>
#include <utility>

#include "complete/any_solver.hpp"
#include "complete/temporal_plan.hpp"
#include "gapless/model.hpp"
#include "store/als_entries.hpp"
#include "store/entries.hpp"
#include "store/interval_entries.hpp"
#include "store/spellings.hpp"
#include "store/temporal_entries.hpp"

namespace gapless {
namespace {

Limits read_limits(Entries& entries) {
  return {.bounds = {entries.number_or("limits.min", -unlimited),
                     entries.number_or("limits.max", unlimited)},
          .min_is_inferred = entries.count("limits.min_is_inferred") != 0,
          .max_gap = entries.number_or("limits.max_gap", unlimited),
          .step = entries.size("limits.step")};
}

std::vector<Sample> read_last_samples(Entries& entries, int columns) {
  const std::vector<double> times = entries.array("last.times", columns);
  const std::vector<double> values = entries.array("last.values", columns);
  std::vector<Sample> samples(columns);
  for (int column = 0; column < columns; ++column) {
    samples[column] = {.time = times[column], .value = values[column]};
  }
  return samples;
}

std::vector<Coverage> read_coverage(Entries& entries) {
  const std::vector<double> promised = entries.array_or_none("holdout.promised");
  if (promised.empty()) return {};
  const std::vector<double> achieved = entries.array("holdout.achieved", std::ssize(promised));
  std::vector<Coverage> coverage(promised.size());
  for (std::size_t at = 0; at < coverage.size(); ++at) coverage[at] = {promised[at], achieved[at]};
  return coverage;
}

Holdout read_holdout(Entries& entries) {
  const std::vector<double> errors = entries.array("holdout.errors", 4);
  return {.cells = entries.count("holdout.cells"),
          .accuracy = {errors[0], errors[1]},
          .baseline = entries.choice("holdout.baseline", baseline_spellings),
          .baseline_accuracy = {errors[2], errors[3]},
          .coverage = read_coverage(entries)};
}

}  // namespace

Model load_model(const Context& context, const std::string& path) {
  Entries entries(context, path, model_archive);
  auto parts = std::make_shared<Model::Parts>();
  // First, so that a method from the future is named as that and not as damage.
  parts->method = entries.choice("method", method_spellings);
  parts->time = entries.choice("time", time_spellings);
  const int columns = entries.count("columns");
  parts->column_means = entries.array("columns.means", columns);
  parts->column_labels = entries.texts_or_none("columns.labels", columns);
  parts->limits = read_limits(entries);
  const bool has_factors = is_low_rank(parts->method) ||
                           (parts->method == Method::blend && parts->time == TimeKind::none);
  const bool needs_time = !has_factors || parts->limits.limits_gaps();
  entries.require(parts->time != TimeKind::none || !needs_time, "time");
  if (parts->time != TimeKind::none) parts->last_samples = read_last_samples(entries, columns);
  if (entries.has_array("ranges.centres")) {
    parts->ranges = {entries.array("ranges.centres", columns),
                     entries.array("ranges.reaches", columns),
                     entries.has_array("ranges.records") ? entries.array("ranges.records", columns)
                                                         : std::vector<double>(columns)};
  }
  if (entries.has_word("holdout.baseline")) parts->holdout = read_holdout(entries);
  if (has_factors) parts->als = read_als(entries, parts->method, columns);
  if (!has_factors && is_temporal(parts->method)) parts->temporal = read_temporal(entries, columns);
  read_intervals(entries, columns, *parts);
  return Model(std::move(parts));
}

}  // namespace gapless
