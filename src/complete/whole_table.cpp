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

constexpr std::int64_t cells_per_task = 1U << 18U;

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

/// `given` is a dense copy of the table.
template <class T>
Intervals dense_intervals(const Job& job, const Fitted& fitted, const Matrix& filled,
                          DenseMatrix<T> given) {
  DenseMatrix<T> lower = std::move(given);
  DenseMatrix<T> upper = dense_copy(job.context, lower);
  const auto& values = std::get<DenseMatrix<T>>(filled);
  const auto set_ends = [&](const Cell& cell, double spread) {
    // To the spreads, the cells of a corrupt step are holes too.
    if (!std::isnan(lower(cell.row, cell.column))) return;
    const Bounds ends = interval_of(job, fitted.reach, values(cell.row, cell.column), spread);
    lower(cell.row, cell.column) = static_cast<T>(ends.min);
    upper(cell.row, cell.column) = static_cast<T>(ends.max);
  };
  if (fitted.spreads) fitted.spreads->for_all_holes(filled, set_ends);
  return {std::move(lower), std::move(upper)};
}

template <class Cells>
FilledTable fill_dense(const Job& job, const Fitted& fitted, const Model& model,
                       const Cells& given) {
  FillSummary summary = summary_of(job, fitted);
  auto cells = dense_copy(job.context, given);
  fitted.estimator->fill_holes(cells);
  for (const auto [row, column] : fitted.screening->set_aside()) {
    cells(row, column) = value_at(job.table.values, row, column);
  }
  if (job.limits.limits_gaps()) warn_of_long_gaps(empty_long_gaps(job, fitted, cells), summary);
  summary.filled = value_count(job.context, cells) - summary.known;
  FilledTable result{std::move(cells), std::move(summary), model};
  if (job.level) result.intervals = intervals_around(job, fitted, result.values);
  return result;
}

/// One number from each answer that is known or filled, where it has that number.
SparseMatrix sparse_from(const KnownCells& known, std::span<const Cell> wanted,
                         std::span<const Answer> answers, double Answer::* number) {
  SparseMatrix cells{known.rows(), known.columns(), std::vector<std::int64_t>(known.rows() + 1)};
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const Answer& answer = answers[index];
    if (answer.status == CellStatus::fallback || std::isnan(answer.*number)) continue;
    ++cells.row_starts[wanted[index].row + 1];
    cells.column_indices.push_back(static_cast<std::int32_t>(wanted[index].column));
    cells.values.push_back(answer.*number);
  }
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    cells.row_starts[row + 1] += cells.row_starts[row];
  }
  return cells;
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
  found.summary.fallback = 0;
  const auto gather = [&](double Answer::* number) {
    return sparse_from(known, wanted, found.answers, number);
  };
  FilledTable result{gather(&Answer::value), std::move(found.summary), model};
  if (job.level) result.intervals = {gather(&Answer::lower), gather(&Answer::upper)};
  return result;
}

}  // namespace

void check_whole_table_fits(const Job& job) {
  if (!KnownCells(job.table).is_sparse()) return;
  check_proportion(fillable_rows(job) * job.profile.used_columns, job.profile.all.count());
}

void check_proportion(std::int64_t cells, std::int64_t known) {
  if (cells <= (1U << 27U) || cells / 20 <= known) return;
  throw Error(ErrorKind::bad_option,
              fmt::format("the whole table would be {} cells, made from {} known ones; list the "
                          "cells that you want with --at",
                          cells, known));
}

Matrix dense_fills(const Job& job, const Fitted& fitted) {
  const auto fill_copy = [&](const auto& given) -> Matrix {
    auto cells = dense_copy(job.context, given);
    fitted.estimator->fill_holes(cells);
    return cells;
  };
  return std::visit(fill_copy, job.table.values);
}

Intervals intervals_around(const Job& job, const Fitted& fitted, const Matrix& dense_fills) {
  const auto of_copy = [&](const auto& given) {
    return dense_intervals(job, fitted, dense_fills, dense_copy(job.context, given));
  };
  return std::visit(of_copy, job.table.values);
}

FilledTable whole_table(const Job& job, const Fitted& fitted, const Model& model) {
  report_progress(job.context, "filling", 0);
  const KnownCells known(job.table);
  const std::int64_t cells = known.rows() * known.columns();
  // A listed cell takes about eight times the memory of a dense one.
  const bool stays_sparse =
      known.is_sparse() && fillable_rows(job) * job.profile.used_columns < cells / 8;
  const auto fill_copy = [&](const auto& given) { return fill_dense(job, fitted, model, given); };
  FilledTable result =
      stays_sparse ? fill_sparse(job, fitted, model) : std::visit(fill_copy, job.table.values);
  result.summary.unfilled = cells - result.summary.known - result.summary.filled;
  return result;
}

}  // namespace gapless
