#pragma once

#include <span>

#include "gapless/fill.hpp"

namespace gapless {

/// What the fill of one tile has to say.
struct TileNotes {
  FillSummary summary;       ///< Of a tile without a known cell, only `filled` counts.
  double mean_size = 0;      ///< Of its known values.
  std::int64_t guesses = 0;  ///< Fills in columns of which it knows nothing.

  /// Whether a tile of so many cells and wanted cells could have made them.
  [[nodiscard]] bool are_possible(std::int64_t cells) const;
};

void members_of(Accuracy& accuracy, auto& visit) {
  visit(accuracy.nmae, accuracy.rmse);
}

void members_of(Coverage& coverage, auto& visit) {
  visit(coverage.promised, coverage.achieved);
}

void members_of(LowRankSummary& fit, auto& visit) {
  visit(fit.rank, fit.ridge, fit.offsets, fit.precision, fit.solver_step, fit.sweeps,
        fit.converged);
}

void members_of(Holdout& holdout, auto& visit) {
  visit(holdout.cells, holdout.accuracy, holdout.baseline, holdout.baseline_accuracy,
        holdout.coverage);
}

void members_of(PartsSummary& parts, auto& visit) {
  visit(parts.partition, parts.sizes, parts.compactness, parts.separation);
}

void members_of(TileNotes& notes, auto& visit) {
  FillSummary& summary = notes.summary;
  visit(summary.known, summary.filled, summary.method, summary.device, summary.period,
        summary.low_rank, summary.parts, summary.holdout, summary.warnings, notes.mean_size,
        notes.guesses);
}

/// The method that filled most, the error over all, and each kind of warning once.
FillSummary summary_of(std::span<const TileNotes> tiles);

}  // namespace gapless
