#include "store/interval_entries.hpp"

#include <algorithm>

namespace gapless {
namespace {

void add_spreads(const SpreadModel& model, Archive& archive) {
  std::vector<double>& centres = archive.arrays["spreads.centres"];
  std::vector<double>& noises = archive.arrays["spreads.noises"];
  for (const ColumnNoise& noise : model.noises) {
    centres.push_back(noise.centre);
    noises.push_back(noise.size);
  }
  archive.arrays["spreads.factors"] = model.column_factors;
  archive.arrays["spreads.usual_signs"].assign(model.usual_signs.begin(), model.usual_signs.end());
  archive.arrays["spreads.powers"].assign(model.powers.begin(), model.powers.end());
}

SpreadModel read_spreads(Entries& entries, int columns) {
  SpreadModel model{.column_factors = entries.array("spreads.factors", columns)};
  const std::vector<double> centres = entries.array("spreads.centres", columns);
  const std::vector<double> noises = entries.array("spreads.noises", columns);
  for (int column = 0; column < columns; ++column) {
    model.noises.push_back({centres[column], noises[column]});
  }
  std::ranges::copy(entries.array("spreads.usual_signs", sign_count), model.usual_signs.begin());
  std::ranges::copy(entries.array("spreads.powers", sign_count), model.powers.begin());
  return model;
}

}  // namespace

void add_intervals(const Model::Parts& parts, Archive& archive) {
  if (parts.calibration.errors.empty()) return;
  archive.arrays["intervals.errors"] = parts.calibration.errors;
  if (parts.spreads) add_spreads(*parts.spreads, archive);
}

void read_intervals(Entries& entries, int columns, Model::Parts& parts) {
  parts.calibration.errors = entries.array_or_none("intervals.errors");
  entries.require(std::ranges::is_sorted(parts.calibration.errors), "intervals.errors");
  if (!parts.calibration.errors.empty() && !parts.temporal) {
    parts.spreads = read_spreads(entries, columns);
  }
}

}  // namespace gapless
