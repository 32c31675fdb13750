// A fill whose estimator is a server. All that needs labels, times or true values is done here, by
// the steps of a local fill.
#include "gapless/remote_fill.hpp"

#include <algorithm>

#include "complete/als_summary.hpp"
#include "complete/learn.hpp"
#include "complete/resident.hpp"
#include "scale/budget.hpp"
#include "service/remote_terms.hpp"
#include "service/returned_estimator.hpp"
#include "service/round_trip.hpp"
#include "service/withholding.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

using namespace service;

/// The holes where rows and columns with a known value cross; nothing if they are so many that the
/// dense table is the smaller answer.
std::optional<std::vector<Cell>> few_holes_of(const Job& job) {
  const Profile& profile = job.profile;
  const std::int64_t rows = std::ssize(profile.row_counts);
  const std::int64_t width = std::ssize(profile.columns);
  if (profile.used_rows * profile.used_columns >= rows * width / 8) return std::nullopt;
  std::vector<std::int64_t> columns;
  for (std::int64_t column = 0; column < width; ++column) {
    if (profile.columns[column].count() > 0) columns.push_back(column);
  }
  std::vector<Cell> cells;
  for (std::int64_t row = 0; row < rows; ++row) {
    if (profile.row_counts[row] == 0) continue;
    for (const std::int64_t column : columns) cells.push_back({row, column});
  }
  return cells;
}

/// What the server is asked for, in the order of `precedes`. Nothing stands for the whole table.
std::optional<std::vector<Cell>> cells_to_ask(const Job& job, std::span<const Cell> hidden,
                                              Listed wanted) {
  if (!KnownCells(job.table).is_sparse()) return std::nullopt;
  if (!wanted) return few_holes_of(job);
  std::vector<Cell> cells(wanted->begin(), wanted->end());
  std::erase_if(cells, [](Cell cell) { return std::min(cell.row, cell.column) == Cell::unseen; });
  cells.insert(cells.end(), hidden.begin(), hidden.end());
  if (cells.empty()) cells.emplace_back();
  std::ranges::sort(cells, precedes);
  const auto repeats = std::ranges::unique(cells, std::not_fn(precedes));
  cells.erase(repeats.begin(), repeats.end());
  return cells;
}

/// A local fill would have taken the lines, or better.
void warn_of_better_lines(FillSummary& summary) {
  const std::optional<Holdout>& holdout = summary.holdout;
  if (!holdout || holdout->baseline == Baseline::column_mean) return warn_of_a_poor_fit(summary);
  if (holdout->accuracy.nmae <= holdout->baseline_accuracy.nmae) return;
  summary.warnings.emplace_back(
      "on hidden cells straight lines err less than the server, which sees no times; a fill "
      "without --server uses them");
}

/// Sets the holdout, and readies the intervals if any are wanted.
void judge(const Job& job, Withholding withheld, const ReturnedEstimator& returned,
           Fitted& fitted) {
  const TrialEstimates baseline = baseline_estimates(job, withheld.trials);
  CheckedCells checked{std::move(withheld.trials), baseline};
  for (const Cell& cell : withheld.cells) {
    const std::vector<Cell>& tried = checked.trials.front().cells;
    const auto index = std::ranges::lower_bound(tried, cell, precedes) - tried.begin();
    // Where the server had nothing, the baseline's line stands, as in a real blackout.
    const double estimate = returned.at(cell);
    if (!std::isnan(estimate)) checked.estimates.front()[index] = estimate;
  }
  std::optional<Holdout>& holdout = fitted.summary.holdout;
  holdout = holdout_of(job, checked.trials, checked.estimates, baseline);
  warn_of_better_lines(fitted.summary);
  if (!job.level) return;
  if (!holdout) return warn_of_no_intervals(fitted.summary);
  fitted.spreads = modelled_spreads(job, fit_spread_model(job, checked));
  holdout->coverage = coverage_of(checked, std::ssize(job.profile.row_counts));
  set_reach(job, calibrate(checked), fitted);
}

/// In a joint job the other owners' cells stand in the same rows, so nothing is said of rows.
void warn_of_fit(const Job& job, bool is_joint, FillSummary& summary) {
  if (summary.low_rank && !summary.low_rank->converged) {
    summary.warnings.emplace_back(
        "the server's solver did not reach the --tolerance; a larger --ridge or a smaller --rank "
        "settles sooner");
  }
  if (is_joint) return;
  if (summary.low_rank) warn_of_thin_rows(job, summary.low_rank->rank, summary.warnings);
  ColumnLinks links(job.profile);
  links.add(job.table);
  warn_of_unlinked_blocks(job.table, links, summary.warnings);
}

Fitted fit_remotely(Job& given, const RemoteFill& where, const FillOptions& options,
                    Listed wanted) {
  const bool is_joint = where.joint.has_value();
  const PlausibleRanges ranges = plausible_ranges(given.context, given.table, given.profile);
  Fitted fitted = screened(given, options, ranges, is_joint);
  Warnings warnings = std::move(fitted.summary.warnings);
  const Job& job = fitted.screening->job();

  Withholding withheld = withholding_for(job, is_joint, warnings);
  const std::span<const Cell> hidden = withheld.cells;
  const std::optional<std::vector<Cell>> asked = cells_to_ask(job, hidden, wanted);
  Returned returned =
      round_trip(where, options, job, ranges, hidden, asked ? Listed(*asked) : std::nullopt);

  fitted.summary = std::move(returned.summary);
  Warnings& all = fitted.summary.warnings;
  all.insert(all.end(), warnings.begin(), warnings.end());
  warn_of_fit(job, is_joint, fitted.summary);
  auto estimator = std::make_unique<ReturnedEstimator>(job, std::move(returned.estimates));
  judge(job, std::move(withheld), *estimator, fitted);
  fitted.estimator = std::move(estimator);
  return fitted;
}

Job job_to_send(const Context& context, const RemoteFill& where, const FillOptions& options,
                const Table& table, bool is_whole) {
  check_remote_options(where, options);
  Job job = job_to_fill(context, options, table);
  if (is_whole) check_whole_table_fits(job);
  if (context.memory > 0) {
    // The table, its masked form, and what comes back and is made of that.
    const TableSize size = size_of(table);
    const std::int64_t fills = job.profile.used_rows * job.profile.used_columns * size.value_bytes;
    require_memory("a fill on a server",
                   3 * bytes_of(table.values) + (is_whole ? fills * (job.level ? 4 : 2) : 0),
                   host_budget(context));
  }
  return job;
}

}  // namespace

FilledTable fill_remotely(const Context& context, const RemoteFill& where,
                          const FillOptions& options, const Table& table) {
  Job job = job_to_send(context, where, options, table, true);
  const Fitted fitted = fit_remotely(job, where, options, std::nullopt);
  const bool is_plain = !KnownCells(table).is_sparse() && !job.level && !job.limits.limits_gaps() &&
                        fitted.screening->set_aside().empty();
  if (!is_plain) return whole_table(job, fitted, Model(nullptr));
  // The usual case needs no further copy of the table.
  FilledTable result{{}, summary_of(job, fitted), Model(nullptr)};
  FillSummary& summary = result.summary;
  summary.unfilled = static_cast<ReturnedEstimator&>(*fitted.estimator).take_filled(result.values);
  summary.filled = summary.rows * summary.columns - summary.known - summary.unfilled;
  return result;
}

FilledCells fill_remotely(const Context& context, const RemoteFill& where,
                          const FillOptions& options, const Table& table,
                          std::span<const Cell> wanted) {
  Job job = job_to_send(context, where, options, table, false);
  check_wanted(table, wanted);
  return wanted_cells(job, fit_remotely(job, where, options, wanted), Model(nullptr), wanted);
}

}  // namespace gapless
