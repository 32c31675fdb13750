#include "complete/als_problem.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "lowrank/layout.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

template <class T, class Adjust>
DenseMatrix<T> scaled_dense(const AlsSetup& setup, const KnownCells& known, const Adjust& adjust,
                            std::vector<std::int32_t>& row_counts) {
  const Frame& frame = setup.frame;
  DenseMatrix<T> scaled = all_holes<T>(frame.rows.size(), frame.columns.size());
  const auto scale_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      std::int32_t count = 0;
      frame.for_scaled_row(known, row, [&](std::int32_t column, double value) {
        scaled(row, column) = static_cast<T>(adjust(row, column, value));
        ++count;
      });
      row_counts[row] = count;
    }
  };
  parallel_ranges(thread_count(setup.job.context), scaled.rows, known.rows_per_task(), scale_rows);
  return scaled;
}

template <class Adjust>
SparseMatrix scaled_sparse(const AlsSetup& setup, const KnownCells& known, const Adjust& adjust,
                           std::vector<std::int32_t>& row_counts) {
  const Frame& frame = setup.frame;
  SparseMatrix scaled{frame.rows.size(), frame.columns.size(), {0}};
  scaled.row_starts.reserve(scaled.rows + 1);
  scaled.column_indices.reserve(setup.job.profile.all.count());
  scaled.values.reserve(setup.job.profile.all.count());
  for (std::int64_t row = 0; row < scaled.rows; ++row) {
    frame.for_scaled_row(known, row, [&](std::int32_t column, double value) {
      scaled.column_indices.push_back(column);
      scaled.values.push_back(value);
    });
    row_counts[row] = static_cast<std::int32_t>(std::ssize(scaled.values) - scaled.row_starts[row]);
    scaled.row_starts.push_back(std::ssize(scaled.values));
  }
  const auto adjust_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      for (auto entry = scaled.row_starts[row]; entry < scaled.row_starts[row + 1]; ++entry) {
        scaled.values[entry] = adjust(row, scaled.column_indices[entry], scaled.values[entry]);
      }
    }
  };
  parallel_ranges(thread_count(setup.job.context), scaled.rows, known.rows_per_task(), adjust_rows);
  return scaled;
}

DenseMatrix<double> zero_factor(std::int64_t rows, const AlsSettings& settings) {
  const std::int64_t width = settings.rank + (settings.offsets ? 2 : 0);
  return {rows, width, std::vector<double>(rows * width)};
}

}  // namespace

AlsProblem::AlsProblem(Context context, const AlsSetup& setup, std::span<const Cell> hidden)
    : context_(std::move(context)),
      setup_(setup),
      known_(setup.job.table, hidden),
      row_counts_(setup.frame.rows.size()) {}

template <class Adjust>
void AlsProblem::load(const Adjust& adjust) {
  release();
  if (setup_.precision == Precision::float64) {
    load_as<double>(adjust);
  } else {
    load_as<float>(adjust);
  }
}

template <class T, class Adjust>
void AlsProblem::load_as(const Adjust& adjust) {
  const auto hand_over = [&](auto&& scaled) {
    check_stop(context_);
    is_empty_ = std::count(row_counts_.begin(), row_counts_.end(), 0) == std::ssize(row_counts_);
    if (is_empty_) return;
    completion_ = std::make_unique<Completion<T>>(context_, setup_.device,
                                                  std::forward<decltype(scaled)>(scaled));
  };
  const bool is_mostly_known = suits_dense_layout(
      setup_.frame.rows.size(), setup_.frame.columns.size(), setup_.job.profile.all.count());
  if (is_mostly_known) {
    hand_over(scaled_dense<T>(setup_, known_, adjust, row_counts_));
  } else {
    hand_over(scaled_sparse(setup_, known_, adjust, row_counts_));
  }
}

void AlsProblem::load_if_released() {
  if (held_ != Held::nothing) return;
  load([](std::int64_t /*row*/, std::int64_t /*column*/, double value) { return value; });
  held_ = Held::values;
}

void AlsProblem::clip_around(const Factors& factors, double clip) {
  load([&](std::int64_t row, std::int64_t column, double value) {
    const double estimate = factors.estimate(row, column);
    return std::clamp(value, estimate - clip, estimate + clip);
  });
  held_ = Held::clipped_values;
}

void AlsProblem::unclip() {
  if (held_ == Held::clipped_values) release();
}

void AlsProblem::release() {
  completion_ = {};
  held_ = Held::nothing;
}

LowRankFit AlsProblem::fit(const AlsSettings& settings, const Factors* start) {
  load_if_released();
  if (is_empty_) {
    return {fit_rows(settings, zero_factor(setup_.frame.columns.size(), settings)),
            {.converged = true}};
  }
  LowRankFit fit = std::visit([&](auto& held) { return held->fit(settings, start); }, completion_);
  bridge_blackouts(fit.factors.left);
  return fit;
}

Factors AlsProblem::fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) {
  load_if_released();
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
