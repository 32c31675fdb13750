#include "complete/als_estimator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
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

DenseMatrix<double> side_by_side(const std::vector<PartedFactors>& parts,
                                 DenseMatrix<double> Factors::* side) {
  DenseMatrix<double> joined{(parts.front().stacked.*side).rows, 0};
  for (const PartedFactors& part : parts) joined.columns += (part.stacked.*side).columns;
  joined.values.reserve(joined.rows * joined.columns);
  for (std::int64_t line = 0; line < joined.rows; ++line) {
    for (const PartedFactors& part : parts) {
      const DenseMatrix<double>& factor = part.stacked.*side;
      const auto first = factor.values.begin() + line * factor.columns;
      joined.values.insert(joined.values.end(), first, first + factor.columns);
    }
  }
  return joined;
}

template <class T>
void estimate_band(const Context& context, const PartedFactors& factors, std::int64_t width,
                   RowRange rows, T* estimates) {
  if (!factors.split)
    return estimate_rows(context, factors.stacked, rows.begin, rows.size(), estimates);
  const auto estimate_range = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t at = begin; at < end; ++at) {
      estimates[at] = static_cast<T>(factors.estimate(rows.begin + at / width, at % width));
    }
  };
  parallel_ranges(thread_count(context), rows.size() * width, 1 << 14, estimate_range);
}

}  // namespace

std::vector<double> scaled_estimates(const Job& job, const Frame& frame,
                                     const PartedFactors& factors, std::span<const Cell> cells) {
  std::vector<double> estimates(cells.size(), hole<>);
  const auto estimate_range = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      const std::int32_t row = frame.rows.places[cells[index].row];
      const std::int32_t column = frame.columns.places[cells[index].column];
      if (row == Selection::left_out) continue;
      estimates[index] = column == Selection::left_out ? 0 : factors.estimate(row, column);
    }
  };
  parallel_ranges(thread_count(job.context), std::ssize(cells), 8192, estimate_range);
  return estimates;
}

std::vector<double> in_table_units(const Job& job, const Frame& frame, std::span<const Cell> cells,
                                   std::vector<double> scaled) {
  for (std::size_t index = 0; index < cells.size(); ++index) {
    double& value = scaled[index];
    if (std::isnan(value)) continue;
    value = job.limits.bounds.clamp(frame.scaling.unscaled(cells[index], value));
  }
  return scaled;
}

PartedFactors average_of(std::vector<PartedFactors> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  Factors average{side_by_side(parts, &Factors::left), side_by_side(parts, &Factors::right)};
  for (double& value : average.left.values) value /= static_cast<double>(parts.size());
  return {std::move(average), parts.front().split};
}

void check_finite(const PartedFactors& factors) {
  if (is_finite(factors.stacked.left) && is_finite(factors.stacked.right)) return;
  throw Error(ErrorKind::bad_input,
              "the low-rank fit did not stay finite; look for absurd values, or try a larger "
              "--ridge, a smaller --rank or --precision float64");
}

AlsEstimator::AlsEstimator(const Job& job, Frame frame, PartedFactors factors,
                           std::optional<Neighbourhood> neighbourhood, const NeighbourPull& pull)
    : job_(job),
      frame_(std::move(frame)),
      factors_(std::move(factors)),
      neighbourhood_(std::move(neighbourhood)),
      pull_(pull) {}

std::vector<double> AlsEstimator::estimate(std::span<const Cell> holes) const {
  std::vector<double> scaled = scaled_estimates(job_, frame_, factors_, holes);
  if (neighbourhood_) {
    std::ranges::transform(scaled, neighbourhood_->shifts(job_.context, frame_, pull_, holes),
                           scaled.begin(), std::plus{});
  }
  return in_table_units(job_, frame_, holes, std::move(scaled));
}

template <class T>
void AlsEstimator::shift_rows(std::int64_t first, std::int64_t count, T* scaled) const {
  if (!neighbourhood_) return;
  Neighbourhood::Row along(*neighbourhood_, pull_);
  const std::int64_t width = frame_.columns.size();
  for (std::int64_t row = 0; row < count; ++row) {
    along.move_to(first + row);
    for (std::int64_t column = 0; column < width; ++column) {
      scaled[row * width + column] += static_cast<T>(along.shift(column));
    }
  }
}

template <class T>
void fill_row(const Frame& frame, const Bounds& limits, std::int64_t row, T* cells,
              const T* scaled) {
  const Scaling& scaling = frame.scaling;
  const Bounds finite{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
  const Bounds bounds{finite.clamp(limits.min), finite.clamp(limits.max)};
  for (std::size_t column = 0; column < scaling.scales.size(); ++column) {
    const std::int32_t place = frame.columns.places[column];
    const double part = place == Selection::left_out ? 0 : scaled[place];
    const Cell cell{row, static_cast<std::int64_t>(column)};
    const double estimate = bounds.clamp(scaling.unscaled(cell, part));
    cells[column] = known_or(cells[column], static_cast<T>(estimate));
  }
}

template void fill_row(const Frame&, const Bounds&, std::int64_t, float*, const float*);
template void fill_row(const Frame&, const Bounds&, std::int64_t, double*, const double*);

template <class T>
void AlsEstimator::fill_by_bands(DenseMatrix<T>& cells) const {
  const Context& context = job_.context;
  const std::int64_t rows = frame_.rows.size();
  const std::int64_t width = frame_.columns.size();
  // A band is held beside the table and its filled copy, when memory is at its peak.
  const std::int64_t band_cells = std::max<std::int64_t>(1 << 20, rows * cells.columns / 32);
  const std::int64_t band = std::min(
      rows, std::max<std::int64_t>(1, std::min<std::int64_t>(band_cells, 1 << 23) / cells.columns));
  const std::int64_t grain = std::max<std::int64_t>(1, (1 << 16) / cells.columns);
  std::vector<T> scaled(band * width);
  for (std::int64_t first = 0; first < rows; first += band) {
    report_progress(context, "filling", static_cast<double>(first) / static_cast<double>(rows));
    const std::int64_t count = std::min(band, rows - first);
    if (width > 0) estimate_band(context, factors_, width, {first, first + count}, scaled.data());
    parallel_ranges(thread_count(context), count, grain, [&](std::int64_t begin, std::int64_t end) {
      shift_rows(first + begin, end - begin, scaled.data() + begin * width);
      for (std::int64_t row = begin; row < end; ++row) {
        const std::int64_t table_row = frame_.rows.members[first + row];
        fill_row(frame_, job_.limits.bounds, table_row, &cells(table_row, 0),
                 scaled.data() + row * width);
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
