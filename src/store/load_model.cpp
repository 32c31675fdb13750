#include <memory>
#include <utility>

#include "gapless/model.hpp"
#include "store/als_entries.hpp"
#include "store/entries.hpp"
#include "store/spellings.hpp"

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

Holdout read_holdout(Entries& entries) {
  const std::vector<double> errors = entries.array("holdout.errors", 4);
  return {.cells = entries.count("holdout.cells"),
          .accuracy = {errors[0], errors[1]},
          .baseline = entries.choice("holdout.baseline", baseline_spellings),
          .baseline_accuracy = {errors[2], errors[3]}};
}

}  // namespace

Model load_model(const Context& context, const std::string& path) {
  Entries entries(context, path);
  auto parts = std::make_shared<Model::Parts>();
  // First, so that a method from the future is named as that and not as damage.
  parts->method = entries.choice("method", method_spellings);
  parts->time = entries.choice("time", time_spellings);
  const int columns = entries.count("columns");
  parts->column_means = entries.array("columns.means", columns);
  parts->column_labels = entries.texts_or_none("columns.labels", columns);
  parts->limits = read_limits(entries);
  const bool needs_time = parts->method == Method::interpolate || parts->limits.limits_gaps();
  entries.require(parts->time != TimeKind::none || !needs_time, "time");
  if (parts->time != TimeKind::none) parts->last_samples = read_last_samples(entries, columns);
  if (entries.has_word("holdout.baseline")) parts->holdout = read_holdout(entries);
  if (parts->method == Method::als) parts->als = read_als(entries, columns);
  return Model(std::move(parts));
}

}  // namespace gapless
