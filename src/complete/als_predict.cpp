#include "complete/als_predict.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "backends/open_device.hpp"
#include "complete/als_estimator.hpp"
#include "complete/als_new_rows.hpp"
#include "complete/als_summary.hpp"
#include "complete/column_match.hpp"
#include "complete/symmetry.hpp"
#include "gapless/error.hpp"
#include "survey/structure.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

using Match = std::vector<std::int64_t>;

/// For each column of the frame, its row in the saved factors.
std::vector<std::int64_t> saved_lines(const AlsPart& als, const Match& match, const Frame& frame) {
  std::vector<std::int64_t> factor_rows;
  std::int64_t next = 0;
  for (const double scale : als.scaling.scales) {
    factor_rows.push_back(next);
    next += scale > 0 ? 1 : 0;
  }
  std::vector<std::int64_t> lines;
  lines.reserve(frame.columns.size());
  for (const std::int32_t column : frame.columns.members)
    lines.push_back(factor_rows[match[column]]);
  return lines;
}

/// Among all the saved columns, so that a table that lacks some does not make distant ones near.
NearestLines nearest_columns(const Context& context, const AlsPart& als) {
  std::vector<PartedFactors> rights;
  rights.reserve(als.members.size());
  for (const AlsMember& member : als.members) rights.push_back({{{}, member.right}});
  return {context, average_of(std::move(rights)).stacked.right};
}

/// New rows may be as many as the columns by chance, so it takes labels or values to show more.
bool has_mirror_images(const Table& table) {
  const bool is_labelled = !table.row_labels.empty() && !table.column_labels.empty();
  return may_be_mirrored(table) && (is_labelled || is_symmetric(table));
}

double operations_of(const Job& job, const AlsPart& als) {
  // Each exact step forms the normal equations of every row.
  constexpr double robust_steps = 20;
  double per_cell = 0;
  for (const AlsMember& member : als.members) {
    const double rank = member.recipe.settings.rank;
    per_cell += rank * rank * (member.recipe.is_robust() ? robust_steps : 1);
  }
  return per_cell * static_cast<double>(job.profile.all.count());
}

/// A part of the series that knows nothing in this table can give only their means.
void hold_silent_parts(const Job& job, const AlsPart& als, const Match& match,
                       const std::vector<double>& means, Scaling& scaling) {
  if (!als.split || als.split->side != Side::columns) return;
  const Frame frame(job, scaling);
  const std::vector<std::int64_t> lines = saved_lines(als, match, frame);
  const auto part_of = [&](std::int32_t column) {
    return als.split->groups.of_row[lines[frame.columns.places[column]]];
  };
  std::vector<std::int64_t> known(als.split->groups.count);
  for (const std::int32_t column : frame.columns.members) {
    known[part_of(column)] += job.profile.columns[column].count();
  }
  for (const std::int32_t column : frame.columns.members) {
    if (known[part_of(column)] > 0) continue;
    scaling.centres[column] = means[column];
    scaling.scales[column] = 0;
  }
}

Scaling matched_scaling(const Job& job, const AlsPart& als, const Match& match,
                        const std::vector<double>& means) {
  const Scaling& saved = als.scaling;
  Scaling scaling{in_table_order(saved.centres, match, hole<>),
                  in_table_order(saved.scales, match, 0.0), saved.roots};
  hold_silent_parts(job, als, match, means, scaling);
  scaling.rows = row_scaling_of(job, saved.rows.treatment, scaling.scales);
  return scaling;
}

/// Each row is solved alone against finite factors, so only its own values can overflow.
void check_rows_fitted(const Job& job, const Frame& frame, const DenseMatrix<double>& left) {
  const Mentions overflowed(std::ssize(job.profile.row_counts), [&](std::int64_t row) {
    if (job.profile.row_counts[row] == 0) return false;
    const std::span factor(&left(frame.rows.places[row], 0), left.columns);
    return !std::ranges::all_of(factor, [](double value) { return std::isfinite(value); });
  });
  if (!overflowed.any()) return;
  throw Error(ErrorKind::bad_input,
              "a value is far too large for the model in " +
                  overflowed.text("row", job.table.row_labels) +
                  "; correct it, or name it with --missing to read it as a hole");
}

}  // namespace

std::unique_ptr<Estimator> apply_als(const Job& job, const AlsPart& als, const Match& match,
                                     const std::vector<double>& means, FillSummary& summary) {
  const Symmetry symmetry =
      als.symmetry.is_used() && has_mirror_images(job.table) ? als.symmetry : Symmetry{};
  Frame frame(job, matched_scaling(job, als, match, means));
  frame.skips_diagonal = symmetry.has_diagonal();
  const std::vector<std::int64_t> lines = saved_lines(als, match, frame);
  const auto device = open_device(job.context, operations_of(job, als));
  PartedFactors factors = fit_new_rows({job, frame, *device, als.precision}, als, lines);
  check_rows_fitted(job, frame, factors.stacked.left);

  const AlsSettings& best = als.members.front().recipe.settings;
  summary.device = device->name();
  summary.low_rank = {
      .rank = best.rank, .ridge = best.ridge, .offsets = best.offsets, .precision = als.precision};
  if (als.method == Method::als) summary.low_rank->solver_step = SolverStep::exact;
  if (als.smoothness == 0 || !job.table.time) warn_of_thin_rows(job, best.rank, summary.warnings);

  // A model holds no rows, so only columns can be near.
  const KnownCells known(job.table);
  std::optional<Neighbourhood> near;
  if (als.pull.by_columns) {
    near.emplace(known, frame, factors, NearestLines(),
                 nearest_columns(job.context, als).among(lines));
  }
  return with_symmetry(std::make_unique<AlsEstimator>(job, std::move(frame), std::move(factors),
                                                      std::move(near), als.pull),
                       job, known, symmetry);
}

}  // namespace gapless
