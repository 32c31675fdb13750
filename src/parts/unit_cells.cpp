#include "parts/unit_cells.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "gapless/error.hpp"

namespace gapless {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
std::span<const T> stored_in(const DenseMatrix<T>& matrix, std::int64_t row) {
  return std::span(matrix.values).subspan(row * matrix.columns, matrix.columns);
}

std::span<const double> stored_in(const SparseMatrix& matrix, std::int64_t row) {
  const std::int64_t start = matrix.row_starts[row];
  return std::span(matrix.values).subspan(start, matrix.row_starts[row + 1] - start);
}

template <class T>
std::int32_t column_at(const DenseMatrix<T>& /*matrix*/, std::int64_t /*row*/, std::int32_t place) {
  return place;
}

std::int32_t column_at(const SparseMatrix& matrix, std::int64_t row, std::int32_t place) {
  return matrix.column_indices[matrix.row_starts[row] + place];
}

}  // namespace

// Holes fall at random, so neither pass branches on them.
template <class Cells>
void UnitCells::compress(int threads, const Cells& cells) {
  if (std::max(cells.rows, cells.columns) > std::numeric_limits<std::int32_t>::max()) {
    throw Error(ErrorKind::bad_input,
                "a table that is split into parts may have at most 2^31 - 1 rows and columns");
  }
  columns_ = static_cast<std::int32_t>(cells.columns);
  starts_.resize(cells.rows + 1);
  const std::int64_t grain = cells.rows / 256 + 1;
  std::vector<double> lows(ceil_div(cells.rows, grain), infinity);
  std::vector<double> highs(lows.size(), -infinity);
  parallel_ranges(threads, cells.rows, grain, [&](std::int64_t begin, std::int64_t end) {
    double low = infinity;
    double high = -infinity;
    for (std::int64_t row = begin; row < end; ++row) {
      std::int64_t count = 0;
      for (const double value : stored_in(cells, row)) {
        count += std::isnan(value) ? 0 : 1;
        low = value < low ? value : low;
        high = value > high ? value : high;
      }
      starts_[row + 1] = count;
    }
    lows[begin / grain] = low;
    highs[begin / grain] = high;
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  if (known() == 0) return;
  least_ = std::ranges::min(lows);
  spread_ = std::ranges::max(highs) - least_;
  if (!std::isfinite(spread_)) {
    throw Error(ErrorKind::bad_input, "the values span too wide a range to be scaled");
  }

  indices_ = std::make_unique_for_overwrite<std::int32_t[]>(known());
  values_ = std::make_unique_for_overwrite<float[]>(known());
  const double unit = spread_ > 0 ? spread_ : 1;
  parallel_ranges(threads, cells.rows, grain, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const auto stored = stored_in(cells, row);
      std::int32_t place = 0;
      for (std::int64_t entry = starts_[row]; entry < starts_[row + 1]; ++place) {
        indices_[entry] = column_at(cells, row, place);
        values_[entry] = static_cast<float>((stored[place] - least_) / unit);
        entry += std::isnan(stored[place]) ? 0 : 1;
      }
    }
  });
}

UnitCells::UnitCells(const Context& context, const Matrix& matrix) {
  std::visit([&](const auto& cells) { compress(thread_count(context), cells); }, matrix);
}

std::vector<float> UnitCells::column_means() const {
  std::vector<double> sums(columns_);
  std::vector<std::int32_t> counts(columns_);
  for (std::size_t entry = 0; entry < known(); ++entry) {
    sums[indices_[entry]] += values_[entry];
    ++counts[indices_[entry]];
  }
  const double mean = std::accumulate(sums.begin(), sums.end(), 0.0) /
                      static_cast<double>(std::max<std::size_t>(known(), 1));
  std::vector<float> means(columns_);
  for (std::int32_t column = 0; column < columns_; ++column) {
    means[column] = static_cast<float>(counts[column] > 0 ? sums[column] / counts[column] : mean);
  }
  return means;
}

}  // namespace gapless
