#include "complete/als_estimator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

bool is_finite(const DenseMatrix<double>& factor) {
  return std::all_of(factor.values.begin(), factor.values.end(),
                     [](double value) { return std::isfinite(value); });
}

/// `cell`, or `estimate` if that is a hole. Compilers make a branch of the plain form, which
/// scattered holes would mispredict half the time.
template <class T>
T known_or(T cell, T estimate) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const Bits is_hole = -static_cast<Bits>(std::isnan(cell));
  return std::bit_cast<T>((std::bit_cast<Bits>(estimate) & is_hole) |
                          (std::bit_cast<Bits>(cell) & ~is_hole));
}

}  // namespace

std::vector<double> estimate_cells(const Job& job, const Frame& frame, const Factors& factors,
                                   std::span<const Cell> cells) {
  std::vector<double> estimates(cells.size(), hole<>);
  const auto estimate_range = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      const Cell& cell = cells[index];
      const std::int32_t row = frame.rows.places[cell.row];
      const std::int32_t column = frame.columns.places[cell.column];
      if (row == Selection::left_out) continue;
      const double scaled = column == Selection::left_out ? 0 : factors.estimate(row, column);
      estimates[index] = job.limits.bounds.clamp(frame.scaling.centres[cell.column] +
                                                 frame.scaling.scales[cell.column] * scaled);
    }
  };
  parallel_ranges(thread_count(job.context), std::ssize(cells), 8192, estimate_range);
  return estimates;
}

AlsEstimator::AlsEstimator(const Job& job, Frame frame, Factors factors)
    : job_(job), frame_(std::move(frame)), factors_(std::move(factors)) {
  if (!is_finite(factors_.left) || !is_finite(factors_.right)) {
    throw Error(ErrorKind::bad_input,
                "the low-rank fit did not stay finite; look for absurd values, or try a larger "
                "--ridge, a smaller --rank or --precision float64");
  }
}

std::vector<double> AlsEstimator::estimate(std::span<const Cell> holes) const {
  return estimate_cells(job_, frame_, factors_, holes);
}

template <class T>
void AlsEstimator::fill_row(T* cells, const T* scaled) const {
  const Scaling& scaling = frame_.scaling;
  const Bounds finite{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
  const Bounds bounds{finite.clamp(job_.limits.bounds.min), finite.clamp(job_.limits.bounds.max)};
  for (std::size_t column = 0; column < scaling.scales.size(); ++column) {
    const std::int32_t place = frame_.columns.places[column];
    const double part = place == Selection::left_out ? 0 : scaled[place];
    const double estimate = bounds.clamp(scaling.centres[column] + scaling.scales[column] * part);
    cells[column] = known_or(cells[column], static_cast<T>(estimate));
  }
}

template <class T>
void AlsEstimator::fill_by_bands(DenseMatrix<T>& cells) const {
  const Context& context = job_.context;
  const std::int64_t rows = frame_.rows.size();
  const std::int64_t width = frame_.columns.size();
  const std::int64_t band = std::min(rows, std::max<std::int64_t>(1, (1 << 23) / cells.columns));
  const std::int64_t grain = std::max<std::int64_t>(1, (1 << 16) / cells.columns);
  std::vector<T> scaled(band * width);
  for (std::int64_t first = 0; first < rows; first += band) {
    report_progress(context, "filling", static_cast<double>(first) / static_cast<double>(rows));
    const std::int64_t count = std::min(band, rows - first);
    if (width > 0) estimate_rows(context, factors_, first, count, scaled.data());
    parallel_ranges(thread_count(context), count, grain, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin; row < end; ++row) {
        fill_row(&cells(frame_.rows.members[first + row], 0), scaled.data() + row * width);
      }
    });
  }
}

void AlsEstimator::fill_holes(DenseMatrix<float>& cells) const {
  fill_by_bands(cells);
}

void AlsEstimator::fill_holes(DenseMatrix<double>& cells) const {
  fill_by_bands(cells);
}

}  // namespace gapless
