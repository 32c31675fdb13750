#include "complete/trials.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "complete/gap_hider.hpp"
#include "survey/structure.hpp"

namespace gapless {
namespace {

// Trials are added until they hide this many cells between them.
constexpr double enough_hidden = 1000;
constexpr int most_trials = 8;
constexpr std::uint64_t first_stream = 0x7472'6961'6c00;

/// Makes a trial of `candidates`, less those that their row or column cannot spare. In a symmetric
/// table a cell goes with its mirror image, which would give it away.
Trial trial_of(const Job& job, const std::vector<Cell>& candidates, bool mirrored) {
  std::vector<std::int32_t> row_left = job.profile.row_counts;
  std::vector<std::int64_t> column_left;
  column_left.reserve(job.profile.columns.size());
  for (const Moments& column : job.profile.columns) column_left.push_back(column.count());

  Trial trial;
  const auto hide = [&](const Cell& cell) {
    --row_left[cell.row];
    --column_left[cell.column];
    trial.cells.push_back(cell);
  };
  for (const Cell& cell : candidates) {
    if (column_left[cell.column] < 2 || (!job.table.time && row_left[cell.row] < 2)) continue;
    if (mirrored && cell.row >= cell.column) continue;
    hide(cell);
    if (mirrored) hide({cell.column, cell.row});
  }
  std::sort(trial.cells.begin(), trial.cells.end(), precedes);
  for (const Cell& cell : trial.cells) {
    trial.truths.push_back(value_at(job.table.values, cell.row, cell.column));
  }
  return trial;
}

}  // namespace

Trials draw_trials(const Job& job, Purpose purpose, const TrialSize& size, Warnings* warnings) {
  const double target =
      std::min(size.most, size.share * static_cast<double>(job.profile.all.count()));
  if (target == 0) return {};
  const bool mirrored = is_symmetric(job.table);
  const auto draw = [&](const auto& hide) {
    Trials trials;
    for (int index = 0; index < most_trials && hidden_count(trials) < enough_hidden; ++index) {
      const Random random(job.context.seed,
                          first_stream + most_trials * static_cast<int>(purpose) + index);
      Trial trial = trial_of(job, hide(random), mirrored);
      if (!trial.cells.empty()) trials.push_back(std::move(trial));
    }
    return trials;
  };
  if (job.table.time) {
    const GapHider hider(job, target);
    if (warnings != nullptr) hider.open_ends().warn_of_untried(job.table, *warnings);
    Trials trials = draw([&](const Random& random) { return hider.draw(random); });
    // A table may have no gaps to copy, or no room for the copies.
    if (hidden_count(trials) >= std::min(target, 30.0)) return trials;
  }
  return draw([&](const Random& random) { return hide_scattered(job, random, target); });
}

std::int64_t hidden_count(const Trials& trials) {
  std::int64_t count = 0;
  for (const Trial& trial : trials) count += std::ssize(trial.cells);
  return count;
}

}  // namespace gapless
