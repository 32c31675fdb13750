#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "complete/results.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "table/reshape.hpp"

namespace gapless {
namespace {

std::int64_t fillable_rows(const Job& job) {
  return job.table.time ? std::ssize(job.profile.row_counts) : job.profile.used_rows;
}

constexpr std::int64_t cells_per_task = 1 << 18;

template <class T>
DenseMatrix<T> dense_copy(const Context& context, const DenseMatrix<T>& cells) {
  DenseMatrix<T> dense = all_holes<T>(cells.rows, cells.columns);
  const auto copy_range = [&](std::int64_t begin, std::int64_t end) {
    std::copy_n(cells.values.begin() + begin, end - begin, dense.values.begin() + begin);
  };
  parallel_ranges(thread_count(context), std::ssize(cells.values), cells_per_task, copy_range);
  return dense;
}

DenseMatrix<double> dense_copy(const Context& context, const SparseMatrix& cells) {
  DenseMatrix<double> dense = all_holes<double>(cells.rows, cells.columns);
  const auto copy_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      for_known_in_row(cells, row, [&](auto column, double value) { dense(row, column) = value; });
    }
  };
  parallel_ranges(thread_count(context), cells.rows, 1024, copy_rows);
  return dense;
}

/// Returns the number of cells that it emptied.
template <class T>
std::int64_t empty_long_gaps(const Job& job, const Fitted& fitted, DenseMatrix<T>& cells) {
  const TimeSeries all_series(job.context, KnownCells(job.table), fitted.earlier);
  std::atomic<std::int64_t> emptied = 0;
  all_series.for_each([&](std::int64_t column, Series series) {
    for_each_gap(series, cells.rows, [&](const Gap& gap) {
      if (!job.limits.is_too_long(gap, all_series.times())) return;
      for (auto row = gap.rows.begin; row < gap.rows.end; ++row) cells(row, column) = hole<T>;
      emptied += gap.rows.size();
    });
  });
  return emptied;
}

template <class T>
std::int64_t value_count(const Context& context, const DenseMatrix<T>& cells) {
  std::atomic<std::int64_t> count = 0;
  const auto count_range = [&](std::int64_t begin, std::int64_t end) {
    count += std::count_if(cells.values.begin() + begin, cells.values.begin() + end,
                           [](T value) { return !std::isnan(value); });
  };
  parallel_ranges(thread_count(context), std::ssize(cells.values), cells_per_task, count_range);
  return count;
}

template <class T>
FilledTable fill_dense(const Job& job, const Fitted& fitted, const Model& model,
                       DenseMatrix<T> cells) {
  FillSummary summary = summary_of(job, fitted);
  fitted.estimator->fill_holes(cells);
  if (job.limits.limits_gaps()) warn_of_long_gaps(empty_long_gaps(job, fitted, cells), summary);
  summary.filled = value_count(job.context, cells) - summary.known;
  return {std::move(cells), std::move(summary), model};
}

/// For a table whose rows or columns are mostly empty: only the others are visited.
FilledTable fill_sparse(const Job& job, const Fitted& fitted, const Model& model) {
  const KnownCells known(job.table);
  std::vector<std::int64_t> columns;
  for (std::int64_t column = 0; column < known.columns(); ++column) {
    const bool has_values = job.profile.columns[column].count() > 0;
    if (has_values || !std::isnan(fitted.column_means[column])) columns.push_back(column);
  }
  std::vector<Cell> wanted;
  for (std::int64_t row = 0; row < known.rows(); ++row) {
    if (!job.table.time && job.profile.row_counts[row] == 0) continue;
    for (const std::int64_t column : columns) wanted.push_back({row, column});
  }
  FilledCells found = answer_cells(job, fitted, model, wanted);

  SparseMatrix cells{known.rows(), known.columns(), std::vector<std::int64_t>(known.rows() + 1)};
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const Answer& answer = found.answers[index];
    if (answer.status != CellStatus::known && answer.status != CellStatus::filled) continue;
    ++cells.row_starts[wanted[index].row + 1];
    cells.column_indices.push_back(static_cast<std::int32_t>(wanted[index].column));
    cells.values.push_back(answer.value);
  }
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    cells.row_starts[row + 1] += cells.row_starts[row];
  }
  found.summary.fallback = 0;
  return {std::move(cells), std::move(found.summary), model};
}

}  // namespace

void check_whole_table_fits(const Job& job) {
  const std::int64_t cells = fillable_rows(job) * job.profile.used_columns;
  const std::int64_t known = job.profile.all.count();
  if (!KnownCells(job.table).is_sparse() || cells <= (1 << 27) || cells / 20 <= known) return;
  throw Error(ErrorKind::bad_option,
              fmt::format("the whole table would be {} cells, made from {} known ones; list the "
                          "cells that you want with --at",
                          cells, known));
}

FilledTable whole_table(const Job& job, const Fitted& fitted, const Model& model) {
  report_progress(job.context, "filling", 0);
  const KnownCells known(job.table);
  const std::int64_t cells = known.rows() * known.columns();
  // A listed cell takes about eight times the memory of a dense one.
  const bool stays_sparse =
      known.is_sparse() && fillable_rows(job) * job.profile.used_columns < cells / 8;
  const auto fill_copy = [&](const auto& given) {
    return fill_dense(job, fitted, model, dense_copy(job.context, given));
  };
  FilledTable result =
      stays_sparse ? fill_sparse(job, fitted, model) : std::visit(fill_copy, job.table.values);
  result.summary.unfilled = cells - result.summary.known - result.summary.filled;
  return result;
}

}  // namespace gapless
