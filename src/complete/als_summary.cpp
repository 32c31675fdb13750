#include "complete/als_summary.hpp"

#include <fmt/core.h>

#include <cmath>

#include "parts/quality.hpp"
#include "survey/oddities.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

std::string thin_warning(const Mentions& thin, std::string_view noun,
                         const std::vector<std::string>& labels, int rank) {
  return fmt::format("fewer known cells than the rank, {}, in {}; fills there are less sure", rank,
                     thin.text(noun, labels));
}

void warn_of_thin_columns(const Job& job, const Frame& frame, int rank, Warnings& warnings) {
  const Mentions thin(std::ssize(job.profile.columns), [&](std::int64_t column) {
    return frame.scaling.scales[column] > 0 && job.profile.columns[column].count() < rank;
  });
  if (thin.any()) warnings.push_back(thin_warning(thin, "column", job.table.column_labels, rank));
}

void warn_of_unshared_columns(const AlsSetup& setup, const DenseMatrix<double>& centres,
                              Warnings& warnings) {
  const Mentions unshared(centres.columns, [&](std::int64_t column) {
    bool is_lacking = false;
    for (std::int64_t part = 0; part < centres.rows; ++part) {
      is_lacking = is_lacking || std::isnan(centres(part, column));
    }
    return is_lacking && setup.frame.scaling.scales[column] > 0;
  });
  if (!unshared.any()) return;
  warnings.push_back(
      "some part has no known value in " + unshared.text("column", setup.job.table.column_labels) +
      "; its fills there are only near the column's mean, and --parts 1 avoids that");
}

PartsSummary summary_of(const AlsSetup& setup, const Split& split, Warnings& warnings) {
  const Context& context = setup.job.context;
  const Selection& dealt = split.side == Side::rows ? setup.frame.rows : setup.frame.columns;
  const std::vector<std::int64_t> members(dealt.members.begin(), dealt.members.end());
  const Matrix lines = rows_of(lines_as_rows(setup.job.table.values, split.side), members);
  const GroupQuality quality = group_quality(context, lines, split.groups);
  PartsSummary parts{setup.solver.partition.method, std::vector<std::int64_t>(split.groups.count),
                     quality.compactness, quality.separation};
  for (const std::int32_t part : split.groups.of_row) ++parts.sizes[part];
  if (split.side == Side::rows) {
    warn_of_unshared_columns(setup, group_centres(context, lines, split.groups), warnings);
  }
  return parts;
}

std::optional<SolverStep> solver_step_of(Method method, AlsStep step) {
  if (method != Method::als) return std::nullopt;
  return step == AlsStep::exact ? SolverStep::exact : SolverStep::iterative;
}

}  // namespace

void warn_of_thin_rows(const Job& job, int rank, Warnings& warnings) {
  const std::vector<std::int32_t>& counts = job.profile.row_counts;
  const Mentions thin(std::ssize(counts),
                      [&](std::int64_t row) { return counts[row] > 0 && counts[row] < rank; });
  if (thin.any()) warnings.push_back(thin_warning(thin, "row", job.table.row_labels, rank));
}

void describe_fit(const AlsSetup& setup, const FillOptions& options, const AlsSettings& settings,
                  const PartedFit& fit, const ColumnLinks& links, FillSummary& summary) {
  const Job& job = setup.job;
  const AlsOutcome& outcome = fit.outcome;
  summary.method = outcome.step == AlsStep::stochastic ? Method::sgd : setup.solver.method;
  summary.low_rank = {.rank = settings.rank,
                      .ridge = settings.ridge,
                      .offsets = settings.offsets,
                      .precision = setup.precision,
                      .solver_step = solver_step_of(summary.method, outcome.step),
                      .sweeps = outcome.sweeps,
                      .converged = outcome.converged};

  Warnings& warnings = summary.warnings;
  if (options.rank > settings.rank) {
    warnings.push_back(
        fmt::format("the rank was lowered to {}, the most that the known rows and columns can have",
                    settings.rank));
  }
  if (fit.factors.split) summary.parts = summary_of(setup, *fit.factors.split, warnings);
  const int parts = fit.factors.split ? fit.factors.split->groups.count : 1;
  if (options.parts.value_or(1) > parts) {
    warnings.push_back(fmt::format("the {} fell into only {}, and not {}",
                                   job.table.time ? "series" : "rows", counted(parts, "part"),
                                   options.parts.value_or(1)));
  }
  warn_of_unlinked_blocks(job.table, links, warnings);
  // Smooth factors settle a thin row by its neighbours.
  if (setup.solver.smoothness == 0 || !job.table.time)
    warn_of_thin_rows(job, settings.rank, warnings);
  warn_of_thin_columns(job, setup.frame, settings.rank, warnings);
  // Hashed SGD is meant to end by its count of epochs, and so is a fit that was given one.
  if (!outcome.converged && summary.method != Method::lsh_sgd && !options.epochs) {
    warnings.push_back(fmt::format(
        "the solver did not converge to --tolerance {:g} in {}; {}a smaller --rank settles sooner",
        settings.tolerance, counted(outcome.sweeps, "sweep"),
        has_ridge(summary.method) ? "a larger --ridge or " : ""));
  }
}

}  // namespace gapless
