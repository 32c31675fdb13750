#include <cmath>

#include "gapless/model.hpp"
#include "io/output.hpp"
#include "store/als_entries.hpp"
#include "store/archive.hpp"
#include "store/interval_entries.hpp"
#include "store/spellings.hpp"
#include "store/temporal_entries.hpp"

namespace gapless {
namespace {

void add_limits(const Limits& limits, Archive& archive) {
  const auto add_if_finite = [&](const char* name, double limit) {
    if (std::isfinite(limit)) archive.numbers[name] = limit;
  };
  add_if_finite("limits.min", limits.bounds.min);
  add_if_finite("limits.max", limits.bounds.max);
  add_if_finite("limits.max_gap", limits.max_gap);
  archive.numbers["limits.min_is_inferred"] = limits.min_is_inferred ? 1 : 0;
  archive.numbers["limits.step"] = limits.step;
}

void add_last_samples(const std::vector<Sample>& samples, Archive& archive) {
  std::vector<double>& times = archive.arrays["last.times"];
  std::vector<double>& values = archive.arrays["last.values"];
  for (const Sample& sample : samples) {
    times.push_back(sample.time);
    values.push_back(sample.value);
  }
}

void add_holdout(const Holdout& holdout, Archive& archive) {
  archive.words["holdout.baseline"] = spelled(holdout.baseline, baseline_spellings);
  archive.numbers["holdout.cells"] = static_cast<double>(holdout.cells);
  archive.arrays["holdout.errors"] = {holdout.accuracy.nmae, holdout.accuracy.rmse,
                                      holdout.baseline_accuracy.nmae,
                                      holdout.baseline_accuracy.rmse};
  for (const Coverage& coverage : holdout.coverage) {
    archive.arrays["holdout.promised"].push_back(coverage.promised);
    archive.arrays["holdout.achieved"].push_back(coverage.achieved);
  }
}

}  // namespace

void save_model(const Model& model, const std::string& path, Outputs& outputs) {
  const Model::Parts& parts = model.parts();
  Archive archive;
  archive.words["method"] = spelled(parts.method, method_spellings);
  archive.words["time"] = spelled(parts.time, time_spellings);
  archive.numbers["columns"] = static_cast<double>(parts.column_means.size());
  archive.arrays["columns.means"] = parts.column_means;
  if (!parts.column_labels.empty()) archive.texts["columns.labels"] = parts.column_labels;
  add_limits(parts.limits, archive);
  if (parts.time != TimeKind::none) add_last_samples(parts.last_samples, archive);
  if (!parts.ranges.centres.empty()) {
    archive.arrays["ranges.centres"] = parts.ranges.centres;
    archive.arrays["ranges.reaches"] = parts.ranges.reaches;
    archive.arrays["ranges.records"] = parts.ranges.records;
  }
  if (parts.holdout) add_holdout(*parts.holdout, archive);
  if (parts.als) add_als(*parts.als, archive);
  if (parts.temporal) add_temporal(*parts.temporal, archive);
  add_intervals(parts, archive);
  Output& output = open_output(outputs, path);
  write_archive(model_archive, archive, [&](std::string_view bytes) { output.write(bytes); });
}

}  // namespace gapless
