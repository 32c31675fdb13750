#include "large/probe.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "complete/als_problem.hpp"
#include "complete/screening.hpp"
#include "core/part_of.hpp"
#include "survey/wild_cells.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

constexpr std::int64_t bytes_per_hidden_cell = 48;

std::int64_t values_in_a_probe(const LargeJob& job) {
  return std::clamp<std::int64_t>(job.sizing_bytes / 160, 1 << 14, 1 << 22);
}

}  // namespace

Probe::Probe(const LargeJob& job)
    : sample_(sample_rows(job, values_in_a_probe(job))),
      given_(part_of(job.context, "sampling", {0, 1}, 1), sample_.table),
      ranges_(plausible_ranges(given_.context, sample_.table, given_.profile)) {
  Warnings unheard;
  ranges_.records = records_of(Screening(given_, ranges_, unheard).job().profile, ranges_);
}

std::int64_t Probe::bytes() const {
  return bytes_of(sample_.table.values) + bytes_per_hidden_cell * hidden_count(trials_);
}

std::int64_t Probe::likely_bytes(const LargeJob& job) {
  const TableSize size = job.size();
  const std::int64_t values = std::min(size.stored, values_in_a_probe(job));
  const std::int64_t hidden = std::min<std::int64_t>(values / 20, 100'000);
  return values * (size.is_sparse ? 12 : size.value_bytes) + bytes_per_hidden_cell * hidden;
}

RowTreatment Probe::treatment_for(const LargeJob& job, const Facts& facts) const {
  const std::vector<SizedRow> sampled = sized_rows(row_sizes(given_), given_.profile, 0);
  std::optional<Table> widened;
  for (const SizedRow& sized : facts.sized_rows) {
    if (std::ranges::binary_search(sampled, sized.exponent, {}, &SizedRow::exponent)) continue;
    if (!widened) widened = Table{sample_.table.values};
    const RowRange row{sized.row, sized.row + 1};
    append_rows(widened->values,
                without_cells({job.cells.band(row)}, cells_in(facts.set_aside, row)).values);
  }
  return row_treatment_for(widened ? Job(given_.context, *widened) : given_, job.options.offsets);
}

void Probe::hide(const LargeJob& job, const Facts& facts, const Limits& limits) {
  std::vector<Cell> set_aside;
  for (const Cell& cell : facts.set_aside) {
    const auto row = std::ranges::lower_bound(sample_.rows, cell.row);
    if (row != sample_.rows.end() && *row == cell.row) {
      set_aside.push_back({row - sample_.rows.begin(), cell.column});
    }
  }
  if (!set_aside.empty()) sample_.table = without_cells(sample_.table, set_aside);
  Profile& profile = given_.profile = profile_of(given_.context, sample_.table);
  given_.limits = limits;
  if (profile.all.count() == 0) return;
  treatment_ = treatment_for(job, facts);
  if (!sample_.table.time) {
    // A column is judged by all that the table knows of it, or rare ones would never be tried.
    profile.columns = facts.profile.columns;
    profile.used_columns = facts.profile.used_columns;
    profile.used_rows = facts.profile.used_rows;
  }
  trials_ = draw_trials(given_, Purpose::reporting);
  trials_.resize(std::min<std::size_t>(1, trials_.size()));
}

std::vector<Cell> Probe::hidden() const {
  std::vector<Cell> cells = trials_.empty() ? std::vector<Cell>() : trials_.front().cells;
  for (Cell& cell : cells) cell.row = sample_.rows[cell.row];
  return cells;
}

void Probe::judge(const Fills& fills, Model::Parts& model) const {
  if (trials_.empty()) return;
  CheckedCells checked{trials_, {{}}};
  for (const Cell& cell : hidden()) checked.estimates.front().push_back(fills.at(cell));
  model.spreads = fit_spread_model(given_, checked);
  model.calibration = calibrate(checked);
  model.holdout =
      holdout_of(given_, trials_, checked.estimates, baseline_estimates(given_, trials_));
  if (model.holdout) model.holdout->coverage = coverage_of(checked, std::ssize(sample_.rows));
}

void Probe::solve_again(const FactorJob& work, LargeFactors& factors) const {
  if (trials_.empty()) return;
  const Scaling& all = work.frame.scaling;
  const Frame frame(given_,
                    {all.centres, all.scales, 0, row_scaling_of(given_, treatment_, all.scales)});
  AlsProblem problem(given_.context, {given_, frame, *work.team.front(), work.precision});
  std::vector<std::int64_t> rows;
  rows.reserve(frame.rows.size());
  for (const std::int32_t row : frame.rows.members) rows.push_back(sample_.rows[row]);
  factors.left = [rows, solved = problem.fit_rows(work.settings, factors.right).stacked.left,
                  others = std::move(factors.left)](RowRange range) {
    DenseMatrix<double> lines = others(range);
    for (auto row = std::ranges::lower_bound(rows, range.begin);
         row != rows.end() && *row < range.end; ++row) {
      std::copy_n(&solved(row - rows.begin(), 0), lines.columns, &lines(*row - range.begin, 0));
    }
    return lines;
  };
}

}  // namespace gapless
