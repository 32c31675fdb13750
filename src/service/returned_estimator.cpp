#include "service/returned_estimator.hpp"

#include <array>
#include <atomic>

#include "complete/interpolation.hpp"
#include "core/parallel.hpp"
#include "privacy/fill_rules.hpp"
#include "service/visit_dense.hpp"

namespace gapless::service {

ReturnedEstimator::ReturnedEstimator(const Job& job, Matrix estimates)
    : job_(job), estimates_(std::move(estimates)), fixed_(job.profile.columns.size()) {
  for (const auto& [column, value] : privacy::fill_rules_of(job.profile).fixed_columns) {
    fixed_[column] = value;
  }
}

inline double ReturnedEstimator::ruled(std::int64_t column, double estimate) const {
  if (std::isnan(estimate)) return estimate;
  return job_.limits.bounds.clamp(fixed_[column].value_or(estimate));
}

template <class T>
T ReturnedEstimator::filled(T cell, std::int64_t column, double estimate) const {
  // Holes are too irregular for a branch.
  return std::array{cell, static_cast<T>(ruled(column, estimate))}[std::isnan(cell)];
}

double ReturnedEstimator::at(const Cell& cell) const {
  return ruled(cell.column, value_at(estimates_, cell.row, cell.column));
}

bool ReturnedEstimator::can_draw_line(std::int64_t column) const {
  return job_.table.time && job_.profile.columns[column].count() > 0;
}

std::vector<double> ReturnedEstimator::estimate(std::span<const Cell> holes) const {
  std::vector<double> estimates;
  estimates.reserve(holes.size());
  std::vector<Cell> open;
  std::vector<std::size_t> places;
  for (const Cell& cell : holes) {
    estimates.push_back(at(cell));
    if (!std::isnan(estimates.back()) || !can_draw_line(cell.column)) continue;
    open.push_back(cell);
    places.push_back(estimates.size() - 1);
  }
  if (open.empty()) return estimates;
  const TimeSeries series(job_.context, KnownCells(job_.table));
  const std::vector<double> lines = Interpolation(series, job_.limits.bounds).estimate(open);
  for (std::size_t index = 0; index < open.size(); ++index) estimates[places[index]] = lines[index];
  return estimates;
}

template <class T>
void ReturnedEstimator::fill_all(DenseMatrix<T>& cells) const {
  const auto fill_rows = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const auto offer = [&](std::int64_t column, double estimate) {
        cells(row, column) = filled(cells(row, column), column, estimate);
      };
      std::visit([&](const auto& found) { for_known_in_row(found, row, offer); }, estimates_);
    }
  };
  parallel_ranges(thread_count(job_.context), cells.rows, 64, fill_rows);
  draw_lines(cells);
}

template <class T>
std::int64_t ReturnedEstimator::fill_in_place(DenseMatrix<T>& estimates) const {
  const auto& known = std::get<DenseMatrix<T>>(job_.table.values);
  std::atomic<std::int64_t> left = 0;
  const auto fill_rows = [&](std::int64_t begin, std::int64_t end) {
    std::int64_t holes = 0;
    for (std::int64_t row = begin; row < end; ++row) {
      const T* given = &known(row, 0);
      T* cells = &estimates(row, 0);
      for (std::int64_t column = 0; column < known.columns; ++column) {
        cells[column] = filled(given[column], column, cells[column]);
        holes += std::isnan(cells[column]) ? 1 : 0;
      }
    }
    left += holes;
  };
  parallel_ranges(thread_count(job_.context), known.rows, 64, fill_rows);
  return left > 0 ? left - draw_lines(estimates) : 0;
}

std::int64_t ReturnedEstimator::take_filled(Matrix& table) {
  const std::int64_t left =
      visit_dense([&](auto& cells) { return fill_in_place(cells); }, estimates_);
  table = std::move(estimates_);
  return left;
}

template <class T>
std::int64_t ReturnedEstimator::draw_lines(DenseMatrix<T>& cells) const {
  if (!job_.table.time) return 0;
  std::vector<Cell> open;
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    for (std::int64_t column = 0; column < cells.columns; ++column) {
      if (std::isnan(cells(row, column)) && can_draw_line(column)) open.push_back({row, column});
    }
  }
  const std::vector<double> lines = estimate(open);
  for (std::size_t index = 0; index < open.size(); ++index) {
    cells(open[index].row, open[index].column) = static_cast<T>(lines[index]);
  }
  return std::ssize(open);
}

void ReturnedEstimator::fill_holes(DenseMatrix<float>& cells) const {
  fill_all(cells);
}

void ReturnedEstimator::fill_holes(DenseMatrix<double>& cells) const {
  fill_all(cells);
}

}  // namespace gapless::service
