#include "complete/als_problem.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "lowrank/layout.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

template <class T, class Adjust>
DenseMatrix<T> scaled_dense(const AlsSetup& setup, const KnownCells& known, const Adjust& adjust) {
  const Frame& frame = setup.frame;
  DenseMatrix<T> scaled = all_holes<T>(frame.rows.size(), frame.columns.size());
  const auto scale_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      frame.for_scaled_row(known, row, [&](std::int32_t column, double value) {
        scaled(row, column) = static_cast<T>(adjust(row, column, value));
      });
    }
  };
  parallel_ranges(thread_count(setup.job.context), scaled.rows, known.rows_per_task(), scale_rows);
  return scaled;
}

template <class Adjust>
SparseMatrix scaled_sparse(const AlsSetup& setup, const KnownCells& known, const Adjust& adjust) {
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

/// `adjust(row, column, value)` gives what the solver is to see.
template <class Adjust>
Matrix scaled_matrix(const AlsSetup& setup, const KnownCells& known, const Adjust& adjust) {
  const bool is_mostly_known = suits_dense_layout(
      setup.frame.rows.size(), setup.frame.columns.size(), setup.job.profile.all.count());
  if (!is_mostly_known) return scaled_sparse(setup, known, adjust);
  if (setup.precision == Precision::float64) return scaled_dense<double>(setup, known, adjust);
  return scaled_dense<float>(setup, known, adjust);
}

bool has_known(const Matrix& values) {
  const auto is_known = [](double value) { return !std::isnan(value); };
  return std::visit([&](const auto& cells) { return std::ranges::any_of(cells.values, is_known); },
                    values);
}

/// Null if there are too few lines to tell apart.
std::shared_ptr<const Split> split_of(const Context& context, const AlsSetup& setup,
                                      const Matrix& values) {
  const Side side = setup.dealt_side();
  const Matrix lines = lines_as_rows(values, side);
  PartitionSettings settings = setup.solver.partition;
  settings.parts = static_cast<int>(std::min<std::int64_t>(settings.parts, row_count(lines)));
  RowGroups groups = partition_rows(context, setup.device, lines, settings).parts;
  return groups.count > 1 ? std::make_shared<Split>(Split{side, std::move(groups)}) : nullptr;
}

std::vector<std::int32_t> step_counts_of(const Context& context, const Matrix& values,
                                         const Split* split) {
  const std::int64_t steps = row_count(values);
  std::vector<std::int32_t> counts(steps * (split != nullptr ? split->groups.count : 1));
  const auto count_rows = [&](const auto& cells) {
    parallel_ranges(thread_count(context), steps, 256, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row) {
        for_known_in_row(cells, row, [&](std::int64_t column, double /*value*/) {
          ++counts[row + (split != nullptr ? split->groups.of_row[column] * steps : 0)];
        });
      }
    });
  };
  std::visit(count_rows, values);
  return counts;
}

}  // namespace

void bridge_blackouts(std::span<const double> times, std::span<const std::int32_t> counts,
                      std::int64_t first, DenseMatrix<double>& left) {
  for (const RowRange& blackout : empty_runs(counts)) {
    if (blackout.size() == std::ssize(times)) return;
    const std::int64_t before = blackout.begin > 0 ? blackout.begin - 1 : blackout.end;
    const std::int64_t after = blackout.end < std::ssize(times) ? blackout.end : before;
    for (std::int64_t row = blackout.begin; row < blackout.end; ++row) {
      const double share =
          before == after ? 0 : (times[row] - times[before]) / (times[after] - times[before]);
      for (std::int64_t place = 0; place < left.columns; ++place) {
        const double from = left(first + before, place);
        left(first + row, place) = from + share * (left(first + after, place) - from);
      }
    }
  }
}

AlsProblem::AlsProblem(Context context, const AlsSetup& setup, std::span<const Cell> hidden)
    : context_(std::move(context)), setup_(setup), known_(setup.job.table, hidden) {}

void AlsProblem::split_by(std::shared_ptr<const Split> split) {
  split_ = std::move(split);
  setup_.solver.partition.parts = 1;  // None is left to find.
}

Matrix AlsProblem::scaled_values() const {
  return scaled_matrix(
      setup_, known_,
      [](std::int64_t /*row*/, std::int64_t /*column*/, double value) { return value; });
}

void AlsProblem::load(Matrix values) {
  check_stop(context_);
  if (!has_known(values)) return;
  if (setup_.solver.partition.parts > 1) split_by(split_of(context_, setup_, values));
  // A model with parts of rows may be given time steps, which then lie in different parts.
  if (setup_.job.table.time && (!split_ || split_->side == Side::columns)) {
    times_ = setup_.job.table.time->times;
    step_counts_ = step_counts_of(context_, values, split_.get());
  }
  solver_ = open_solver({context_, setup_.device, setup_.precision, setup_.solver, times_},
                        std::move(values), split_.get());
}

void AlsProblem::load_if_released() {
  if (held_ != Held::nothing) return;
  load(scaled_values());
  held_ = Held::values;
}

void AlsProblem::clip_around(const PartedFactors& factors, double clip) {
  release();
  split_by(factors.split);
  load(scaled_matrix(setup_, known_, [&](std::int64_t row, std::int64_t column, double value) {
    const double estimate = factors.estimate(row, column);
    return std::clamp(value, estimate - clip, estimate + clip);
  }));
  held_ = Held::clipped_values;
}

void AlsProblem::unclip() {
  if (held_ == Held::clipped_values) release();
}

void AlsProblem::release() {
  solver_.reset();
  held_ = Held::nothing;
}

PartedFit AlsProblem::fit(const AlsSettings& settings, const PartedFactors* start) {
  if (start != nullptr && held_ == Held::nothing) split_by(start->split);
  load_if_released();
  if (setup_.solver.starts_anew) start = nullptr;
  if (!solver_) {
    return {{zero_factors(setup_.frame.rows.size(), setup_.frame.columns.size(), settings)},
            {.converged = true}};
  }
  LowRankFit fit = solver_->fit(settings, start != nullptr ? &start->stacked : nullptr);
  return {bridged(std::move(fit.factors)), fit.outcome};
}

PartedFactors AlsProblem::fit_rows(const AlsSettings& settings, const DenseMatrix<double>& right) {
  load_if_released();
  if (!solver_)
    return {zero_factors(setup_.frame.rows.size(), setup_.frame.columns.size(), settings)};
  return bridged(solver_->fit_rows(settings, right));
}

PartedFactors AlsProblem::bridged(Factors factors) const {
  const std::int64_t steps = setup_.frame.rows.size();
  for (std::int64_t first = 0; first < std::ssize(step_counts_); first += steps) {
    bridge_blackouts(times_, std::span(step_counts_).subspan(first, steps), first, factors.left);
  }
  return {std::move(factors), split_};
}

}  // namespace gapless
