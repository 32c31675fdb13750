#include "store/temporal_entries.hpp"

#include <cmath>

namespace gapless {
namespace {

constexpr const char* learned_prefix = "learned.";

}  // namespace

void add_temporal(const TemporalPart& part, Archive& archive) {
  archive.numbers["grid.period"] = part.period;
  archive.numbers["grid.step"] = part.step;
  archive.numbers["grid.anchor_time"] = part.anchor_time;
  archive.numbers["grid.anchor_step"] = static_cast<double>(part.anchor_step);
  std::vector<double>& offsets = archive.arrays["grid.offsets"];
  std::vector<double>& scales = archive.arrays["grid.scales"];
  for (const SeriesUnit& unit : part.units) {
    offsets.push_back(unit.offset);
    scales.push_back(unit.scale);
  }
  for (const auto& [name, values] : part.learned) archive.floats[learned_prefix + name] = values;
}

TemporalPart read_temporal(Entries& entries, int columns) {
  TemporalPart part{.period = entries.count("grid.period"),
                    .step = entries.size("grid.step"),
                    .anchor_time = entries.number_or("grid.anchor_time", hole<>),
                    .anchor_step = entries.count("grid.anchor_step"),
                    .learned = entries.floats_under(learned_prefix)};
  entries.require(std::isfinite(part.anchor_time), "grid.anchor_time");
  const std::vector<double> offsets = entries.array("grid.offsets", columns);
  const std::vector<double> scales = entries.array("grid.scales", columns);
  for (int column = 0; column < columns; ++column) {
    entries.require(std::isfinite(offsets[column] / scales[column]), "grid.scales");
    part.units.push_back({offsets[column], scales[column]});
  }
  return part;
}

}  // namespace gapless
