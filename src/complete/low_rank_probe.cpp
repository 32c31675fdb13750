#include "complete/low_rank_probe.hpp"

#include <algorithm>
#include <cmath>

#include "complete/als_method.hpp"

namespace gapless {
namespace {

constexpr double sampled_known = 12'000;
constexpr double sampled_known_per_row = 48;
constexpr double most_sampled_columns = 512;
// In standard deviations: an error this small is near enough to exact for a full search.
constexpr double nearly_exact = 0.02;
constexpr double clear_gain = 0.6;

/// Rows and columns that are spread evenly over the table.
Table sample_of(const Job& job) {
  std::vector<std::int64_t> used;
  for (std::int64_t column = 0; column < std::ssize(job.profile.columns); ++column) {
    if (job.profile.columns[column].count() > 0) used.push_back(column);
  }
  const std::int64_t all_rows = std::ssize(job.profile.row_counts);
  const double density = static_cast<double>(job.profile.all.count()) /
                         static_cast<double>(all_rows * std::ssize(used));
  const auto columns = std::min<std::int64_t>(
      std::ssize(used),
      std::llround(std::min(most_sampled_columns, sampled_known_per_row / density)));
  const auto rows = std::min<std::int64_t>(
      all_rows, std::llround(sampled_known / density / static_cast<double>(columns)));

  DenseMatrix<double> cells{rows, columns};
  TimeAxis axis;
  for (std::int64_t row = 0; row < rows; ++row) {
    axis.times.push_back(static_cast<double>(row));
    for (std::int64_t column = 0; column < columns; ++column) {
      cells.values.push_back(value_at(job.table.values, row * all_rows / rows,
                                      used[column * std::ssize(used) / columns]));
    }
  }
  return {.values = std::move(cells), .time = std::move(axis)};
}

}  // namespace

std::vector<double> column_deviations(const Profile& profile) {
  std::vector<double> deviations;
  deviations.reserve(profile.columns.size());
  for (const Moments& column : profile.columns) {
    deviations.push_back(std::sqrt(column.scatter() / std::max<double>(1, column.count())));
  }
  return deviations;
}

bool may_be_low_rank(const Job& job, const FillOptions& options, const CheckedCells& rival) {
  if (job.profile.used_columns < 2) return false;
  if (static_cast<double>(job.profile.all.count()) <= sampled_known) return true;
  const Table table = sample_of(job);
  const Job sample(
      {.device = DeviceKind::cpu, .seed = job.context.seed, .should_stop = job.context.should_stop},
      table);
  if (sample.profile.all.count() == 0) return false;
  const Trials trials = draw_trials(sample, Purpose::choosing);

  // The search is set against estimates that are off by just the error that it must get under.
  const double loss = loss_of(rival.trials, rival.estimates, column_deviations(job.profile));
  const double wanted = std::max(nearly_exact, clear_gain * loss);
  const std::vector<double> deviations = column_deviations(sample.profile);
  TrialEstimates target;
  for (const Trial& trial : trials) {
    std::vector<double>& estimates = target.emplace_back(trial.truths);
    for (std::size_t index = 0; index < estimates.size(); ++index) {
      estimates[index] += wanted * deviations[trial.cells[index].column];
    }
  }
  const FillOptions quick{
      .method = Method::als, .effort = Effort::fast, .offsets = options.offsets};
  return AlsMethod(sample, quick, trials, &target).beats_rival();
}

}  // namespace gapless
