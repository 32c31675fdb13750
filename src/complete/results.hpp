// From a fitted method to what the caller asked for: the whole table, or some cells.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "complete/calibration.hpp"
#include "complete/estimator.hpp"
#include "complete/job.hpp"
#include "complete/screening.hpp"
#include "complete/spreads.hpp"
#include "core/count_answers.hpp"
#include "gapless/fill.hpp"
#include "survey/series.hpp"

namespace gapless {

struct Fitted {
  std::unique_ptr<Screening> screening;  ///< The estimator and the spreads work on its job.
  std::unique_ptr<Estimator> estimator;
  std::unique_ptr<Spreads> spreads;  ///< Null unless there are to be intervals.
  Reach reach;
  FillSummary summary;               ///< Without the counts.
  std::vector<double> column_means;  ///< NaN for a column that cannot be filled.
  std::vector<Sample> earlier;       ///< As `TimeSeries` takes them.
};

/// Readies `fitted` for intervals of the job's level, if it has one, or warns that there are none.
void set_reach(const Job& job, const Calibration& calibration, Fitted& fitted);

/// The ends of the interval around `estimate`.
inline Bounds interval_of(const Job& job, const Reach& reach, double estimate, double spread) {
  const Bounds& bounds = job.limits.bounds;
  return {bounds.clamp(estimate - reach.below * spread),
          bounds.clamp(estimate + reach.above * spread)};
}

/// Throws if the whole of a sparse table would be out of all proportion to what is known of it.
void check_whole_table_fits(const Job& job);
void check_proportion(std::int64_t cells, std::int64_t known);

void check_wanted(const Table& table, std::span<const Cell> wanted);

/// A dense copy of the table with its holes filled, without regard to long gaps or screening.
Matrix dense_fills(const Job& job, const Fitted& fitted);
Intervals intervals_around(const Job& job, const Fitted& fitted, const Matrix& dense_fills);

FilledTable whole_table(const Job& job, const Fitted& fitted, const Model& model);

/// `wanted_cells` without its warning of fallbacks.
FilledCells answer_cells(const Job& job, const Fitted& fitted, const Model& model,
                         std::span<const Cell> wanted);

FilledCells wanted_cells(const Job& job, const Fitted& fitted, const Model& model,
                         std::span<const Cell> wanted);

/// The summary of `fitted`, with the table's shape.
FillSummary summary_of(const Job& job, const Fitted& fitted);

void warn_of_fallbacks(FillSummary& summary);
void warn_of_no_intervals(FillSummary& summary);
void warn_of_a_poor_fit(FillSummary& summary);

/// Adds the warning that `holes` stay empty because their gaps are too long.
void warn_of_long_gaps(std::int64_t holes, FillSummary& summary);

}  // namespace gapless
