#include "federation/own_columns.hpp"

#include <utility>

#include "complete/als_estimator.hpp"
#include "complete/als_problem.hpp"
#include "complete/learn.hpp"
#include "complete/resident.hpp"

namespace gapless::federation {
namespace {

Fitted screened_share(Job& given, const FillOptions& options) {
  const Table& table = given.table;
  check_whole_table_fits(given);
  require_resident(given.context, "federate", options, table, true);
  Fitted fitted =
      screened(given, options, plausible_ranges(given.context, table, given.profile), true);
  if (row_treatment_for(fitted.screening->job(), false) != RowTreatment::none) {
    fitted.summary.warnings.emplace_back(
        "some rows are vastly larger than others, which can spoil the fills of all owners; agree "
        "on a unit for each row, or pass --time-axis 0 if rows are time steps");
  }
  return fitted;
}

Trials trial_for(Job job, int seat) {
  job.context.seed = Random(job.context.seed, seat).bits(0);
  // A row can spare this owner's last cell of it, since the others have cells there too.
  for (std::int32_t& count : job.profile.row_counts) {
    if (count == 1 && !job.table.time) count = 2;
  }
  if (!job.table.time)
    job.profile.used_columns = std::max<std::int64_t>(2, job.profile.used_columns);
  Trials trials = draw_trials(job, Purpose::choosing);
  if (trials.size() > 1) trials.resize(1);
  return trials;
}

/// 1 for each row that some owner knows, and else 0.
std::vector<std::int32_t> known_rows(const DenseMatrix<double>& left) {
  std::vector<std::int32_t> known(left.rows);
  for (std::int64_t row = 0; row < left.rows; ++row) known[row] = left(row, left.columns - 1) != 0;
  return known;
}

}  // namespace

OwnColumns::OwnColumns(const Context& context, const FillOptions& options, const Table& table,
                       int seat)
    : given_(job_to_fill(context, options, table)),
      order_(table),
      fitted_(screened_share(given_, options)),
      frame_(job(), scaling_of(job(), true, 0, {})),
      trials_(trial_for(job(), seat)) {}

std::span<const Cell> OwnColumns::hidden() const {
  return trials_.empty() ? std::span<const Cell>() : trials_.front().cells;
}

SparseMatrix OwnColumns::scaled_cells(std::span<const Cell> left_out) const {
  const KnownCells known(job().table, left_out);
  SparseMatrix cells{known.rows(), frame_.columns.size(), {0}};
  for (const std::int64_t row : order_.rows) {
    const std::int32_t place = frame_.rows.places[row];
    if (place != Selection::left_out) {
      frame_.for_scaled_row(known, place, [&](std::int32_t column, double value) {
        cells.column_indices.push_back(column);
        cells.values.push_back(value);
      });
    }
    cells.row_starts.push_back(std::ssize(cells.values));
  }
  return cells;
}

DenseMatrix<double> OwnColumns::bridged(DenseMatrix<double> left) const {
  const std::optional<TimeAxis>& time = given_.table.time;
  if (time) bridge_blackouts(time->times, known_rows(left), 0, left);
  for (std::int64_t row = 0; row < left.rows; ++row) left(row, left.columns - 1) = 1;
  return left;
}

TrialEstimates OwnColumns::estimates(const Factors& factors) const {
  if (trials_.empty()) return {};
  const Factors whole{bridged(factors.left), factors.right};
  std::vector<double> scaled;
  for (const Cell& cell : hidden()) {
    const std::int32_t column = frame_.columns.places[cell.column];
    scaled.push_back(
        column == Selection::left_out ? 0 : whole.estimate(order_.places[cell.row], column));
  }
  return {in_table_units(job(), frame_, hidden(), std::move(scaled))};
}

double OwnColumns::loss(const TrialEstimates& estimates) const {
  return loss_of(trials_, estimates, frame_.scaling.scales);
}

FilledTable OwnColumns::fill(JointFit fit) {
  Factors& factors = fit.factors;
  // A row that only others know is filled too.
  Job shared = given_;
  Profile& profile = shared.profile;
  const std::vector<std::int32_t> known = known_rows(factors.left);
  for (std::size_t row = 0; row < known.size(); ++row) {
    if (profile.row_counts[row] > 0 || known[order_.places[row]] == 0) continue;
    profile.row_counts[row] = 1;
    ++profile.used_rows;
  }
  check_whole_table_fits(shared);
  Frame frame(shared, frame_.scaling);
  const DenseMatrix<double> left = bridged(std::move(factors.left));
  factors.left = {frame.rows.size(), left.columns};
  for (const std::int32_t row : frame.rows.members) {
    const double* line = &left(order_.places[row], 0);
    factors.left.values.insert(factors.left.values.end(), line, line + left.columns);
  }
  PartedFactors whole{std::move(factors)};
  check_finite(whole);
  fitted_.estimator = std::make_unique<AlsEstimator>(shared, std::move(frame), std::move(whole),
                                                     std::nullopt, NeighbourPull{});

  FillSummary& summary = fitted_.summary;
  summary.device = "cpu";
  summary.low_rank = fit.summary;
  summary.holdout = holdout_of(job(), trials_, fit.estimates, baseline_estimates(job(), trials_));
  warn_of_empty_rows(shared.table, profile, summary.warnings);
  summary.warnings.insert(summary.warnings.end(), fit.warnings.begin(), fit.warnings.end());
  warn_of_a_poor_fit(summary);
  return whole_table(shared, fitted_, Model(nullptr));
}

}  // namespace gapless::federation
