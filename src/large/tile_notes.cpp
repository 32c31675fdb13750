#include "large/tile_notes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "survey/wording.hpp"

namespace gapless {
namespace {

std::optional<Holdout> holdout_of(std::span<const TileNotes> tiles) {
  Holdout all;
  double sizes = 0;
  double covered = 0;
  for (const auto& [summary, mean_size, guesses] : tiles) {
    if (!summary.holdout) continue;
    const Holdout& own = *summary.holdout;
    const auto cells = static_cast<double>(own.cells);
    const auto add = [&, size = mean_size](Accuracy& sum, const Accuracy& accuracy) {
      sum.nmae += accuracy.nmae * cells * size;
      sum.rmse += accuracy.rmse * accuracy.rmse * cells;
    };
    add(all.accuracy, own.accuracy);
    add(all.baseline_accuracy, own.baseline_accuracy);
    all.cells += own.cells;
    all.baseline = own.baseline;
    sizes += cells * mean_size;
    all.coverage.resize(std::max(all.coverage.size(), own.coverage.size()));
    for (std::size_t level = 0; level < own.coverage.size(); ++level) {
      all.coverage[level].promised = own.coverage[level].promised;
      all.coverage[level].achieved += cells * own.coverage[level].achieved;
    }
    covered += own.coverage.empty() ? 0 : cells;
  }
  if (all.cells == 0) return std::nullopt;
  for (Accuracy* sum : {&all.accuracy, &all.baseline_accuracy}) {
    *sum = {sizes > 0 ? sum->nmae / sizes : 0,
            std::sqrt(sum->rmse / static_cast<double>(all.cells))};
  }
  for (Coverage& level : all.coverage) level.achieved /= covered;
  return all;
}

/// Warnings of one kind start with the same few letters, whatever they count.
std::string kind_of(const std::string& warning) {
  constexpr std::size_t telling = 10;
  std::string letters;
  std::ranges::copy_if(warning, std::back_inserter(letters),
                       [](char letter) { return letter >= 'a' && letter <= 'z' && letter != 's'; });
  return letters.substr(0, telling);
}

std::vector<std::string> warnings_of(std::span<const TileNotes> tiles) {
  std::vector<std::string> warnings;
  std::map<std::string, std::pair<std::size_t, std::int64_t>> kinds;
  for (const TileNotes& tile : tiles) {
    for (const std::string& warning : tile.summary.warnings) {
      const auto [kind, is_new] = kinds.try_emplace(kind_of(warning), warnings.size(), 0);
      if (is_new) warnings.push_back(warning);
      if (warning != warnings[kind->second.first]) ++kind->second.second;
    }
  }
  for (const auto& [kind, found] : kinds) {
    if (found.second > 0)
      warnings[found.first] += " (and likewise in " + counted(found.second, "other shard") + ")";
  }
  return warnings;
}

}  // namespace

bool TileNotes::are_possible(std::int64_t cells) const {
  const auto counts = {summary.known, summary.filled, guesses,
                       summary.holdout ? summary.holdout->cells : 0};
  return std::ranges::all_of(counts, [&](auto count) { return count >= 0 && count <= cells; }) &&
         summary.method >= Method::automatic && summary.method <= Method::svt;
}

FillSummary summary_of(std::span<const TileNotes> tiles) {
  FillSummary all;
  std::map<std::pair<Method, std::int64_t>, std::int64_t> known_by_method;
  std::set<std::string> devices;
  std::int64_t most_known = 0;
  std::int64_t all_guesses = 0;
  for (const auto& [summary, mean_size, guesses] : tiles) {
    all.filled += summary.filled;
    all_guesses += guesses;
    if (summary.known == 0) continue;
    devices.insert(summary.device);
    const std::int64_t known = known_by_method[{summary.method, summary.period}] += summary.known;
    if (known <= most_known) continue;
    most_known = known;
    all.method = summary.method;
    all.period = summary.period;
    all.low_rank = summary.low_rank;
  }
  for (const std::string& device : devices) all.device += (all.device.empty() ? "" : ",") + device;
  if (tiles.size() == 1) all.parts = tiles.front().summary.parts;
  all.holdout = holdout_of(tiles);
  all.warnings = warnings_of(tiles);
  if (all_guesses > 0) {
    all.warnings.push_back(
        counted(all_guesses, "hole") +
        " in a column that is empty throughout its shard got only a straight line in time, or else "
        "the column's mean; the reported error does not speak for those, and more --memory makes "
        "shards larger");
  }
  return all;
}

}  // namespace gapless
