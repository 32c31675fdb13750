#include "complete/als_problem.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

/// Calls `visit(place of the column, scaled value)` along one row of the frame, and counts.
template <class Visit>
std::int32_t for_scaled_row(const KnownCells& known, const Frame& frame, std::int64_t row,
                            const Visit& visit) {
  std::int32_t count = 0;
  known.for_row(frame.rows.members[row], [&](std::int64_t column, double value) {
    const std::int32_t place = frame.columns.places[column];
    if (place == Selection::left_out) return;
    visit(place, (value - frame.scaling.centres[column]) / frame.scaling.scales[column]);
    ++count;
  });
  return count;
}

template <class T>
DenseMatrix<T> scaled_dense(const AlsSetup& setup, const KnownCells& known,
                            std::vector<std::int32_t>& row_counts) {
  const Frame& frame = setup.frame;
  DenseMatrix<T> scaled = all_holes<T>(frame.rows.size(), frame.columns.size());
  const auto scale_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      row_counts[row] = for_scaled_row(known, frame, row, [&](std::int32_t column, double value) {
        scaled(row, column) = static_cast<T>(value);
      });
    }
  };
  parallel_ranges(thread_count(setup.job.context), scaled.rows, known.rows_per_task(), scale_rows);
  return scaled;
}

SparseMatrix scaled_sparse(const AlsSetup& setup, const KnownCells& known,
                           std::vector<std::int32_t>& row_counts) {
  const Frame& frame = setup.frame;
  SparseMatrix scaled{frame.rows.size(), frame.columns.size(), {0}};
  scaled.row_starts.reserve(scaled.rows + 1);
  scaled.column_indices.reserve(setup.job.profile.all.count());
  scaled.values.reserve(setup.job.profile.all.count());
  for (std::int64_t row = 0; row < scaled.rows; ++row) {
    row_counts[row] = for_scaled_row(known, frame, row, [&](std::int32_t column, double value) {
      scaled.column_indices.push_back(column);
      scaled.values.push_back(value);
    });
    scaled.row_starts.push_back(std::ssize(scaled.values));
  }
  return scaled;
}

DenseMatrix<double> zero_factor(std::int64_t rows, const AlsSettings& settings) {
  const std::int64_t width = settings.rank + (settings.offsets ? 2 : 0);
  return {rows, width, std::vector<double>(rows * width)};
}

}  // namespace

AlsProblem::AlsProblem(const Context& context, const AlsSetup& setup, std::span<const Cell> hidden)
    : setup_(setup), row_counts_(setup.frame.rows.size()) {
  const KnownCells known(setup.job.table, hidden);
  if (setup.precision == Precision::float64) {
    load<double>(context, known);
  } else {
    load<float>(context, known);
  }
}

template <class T>
void AlsProblem::load(const Context& context, const KnownCells& known) {
  const auto hand_over = [&](auto scaled) {
    check_stop(context);
    is_empty_ = std::count(row_counts_.begin(), row_counts_.end(), 0) == std::ssize(row_counts_);
    if (is_empty_) return;
    completion_ = std::make_unique<Completion<T>>(context, setup_.device, std::move(scaled));
  };
  if (known.is_sparse()) {
    hand_over(scaled_sparse(setup_, known, row_counts_));
  } else {
    hand_over(scaled_dense<T>(setup_, known, row_counts_));
  }
}

LowRankFit AlsProblem::fit(const AlsSettings& settings, const Factors* start) {
  if (is_empty_) {
    return {fit_rows(settings, zero_factor(setup_.frame.columns.size(), settings)),
            {.converged = true}};
  }
  LowRankFit fit = std::visit([&](auto& held) { return held->fit(settings, start); }, completion_);
  bridge_blackouts(fit.factors.left);
  return fit;
}

Factors AlsProblem::fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) {
  if (is_empty_) return {zero_factor(setup_.frame.rows.size(), settings), right};
  Factors factors =
      std::visit([&](auto& held) { return held->fit_rows(settings, right); }, completion_);
  bridge_blackouts(factors.left);
  return factors;
}

void AlsProblem::bridge_blackouts(DenseMatrix<double>& left) const {
  const std::optional<TimeAxis>& axis = setup_.job.table.time;
  if (!axis) return;
  const std::vector<double>& times = axis->times;
  for (const RowRange& blackout : empty_runs(row_counts_)) {
    const std::int64_t before = blackout.begin > 0 ? blackout.begin - 1 : blackout.end;
    const std::int64_t after = blackout.end < left.rows ? blackout.end : before;
    for (std::int64_t row = blackout.begin; row < blackout.end; ++row) {
      const double share =
          before == after ? 0 : (times[row] - times[before]) / (times[after] - times[before]);
      for (std::int64_t part = 0; part < left.columns; ++part) {
        left(row, part) = left(before, part) + share * (left(after, part) - left(before, part));
      }
    }
  }
}

}  // namespace gapless
