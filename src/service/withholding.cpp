#include "service/withholding.hpp"

#include <algorithm>

#include "core/order_statistics.hpp"

namespace gapless::service {
namespace {

/// The median of the counts that are not 0, of which there is one.
std::int64_t usual_count(std::vector<std::int64_t> counts) {
  std::erase(counts, 0);
  return upper_median(counts);
}

/// A row or column with under half of the usual cells may need every one to settle its factor.
/// Where there are many such, the error would be untrue without them.
void spare_thin_lines(const Profile& profile, Trial& trial) {
  const std::vector<std::int64_t> rows(profile.row_counts.begin(), profile.row_counts.end());
  std::vector<std::int64_t> columns(profile.columns.size());
  std::ranges::transform(profile.columns, columns.begin(), &Moments::count);
  const std::int64_t usual_row = usual_count(rows);
  const std::int64_t usual_column = usual_count(columns);

  Trial rest;
  for (std::size_t index = 0; index < trial.cells.size(); ++index) {
    const Cell cell = trial.cells[index];
    if (2 * rows[cell.row] < usual_row || 2 * columns[cell.column] < usual_column) continue;
    rest.cells.push_back(cell);
    rest.truths.push_back(trial.truths[index]);
  }
  if (10 * rest.cells.size() >= 9 * trial.cells.size()) trial = std::move(rest);
}

}  // namespace

Withholding withholding_for(const Job& job, bool is_joint, Warnings& warnings) {
  constexpr TrialSize few_cells{.share = 0.04, .most = 20'000};
  constexpr std::int64_t fewest_to_tell = 20;
  Trials trials = draw_trials(job, Purpose::reporting, few_cells, &warnings);
  if (trials.empty()) return {};
  trials.resize(1);
  Trial& trial = trials.front();
  std::vector<std::int32_t> left = job.profile.row_counts;
  for (const Cell& cell : trial.cells) --left[cell.row];
  spare_thin_lines(job.profile, trial);
  if (hidden_count(trials) < fewest_to_tell) return {};
  std::vector<Cell> cells = trial.cells;
  // In a joint job the other owners' cells fill one owner's blackout.
  if (!is_joint) std::erase_if(cells, [&](Cell cell) { return left[cell.row] == 0; });
  return {std::move(trials), std::move(cells)};
}

}  // namespace gapless::service
