#include "survey/series.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {

void TimeSeries::for_each(const std::function<void(std::int64_t, Series)>& visit) const {
  // A dense block is a cache line wide. Every sparse block searches every row, so they are few.
  const std::int64_t width =
      known_.is_sparse() ? std::max<std::int64_t>(16, ceil_div(known_.columns(), 16)) : 16;
  const std::vector<double>& time = times();
  const auto read_block = [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::vector<Sample>> block(end - begin);
    for (std::int64_t column = begin; column < end && !earlier_.empty(); ++column) {
      if (earlier_[column].exists()) block[column - begin].push_back(earlier_[column]);
    }
    for (std::int64_t row = 0; row < rows(); ++row) {
      known_.for_row(row, begin, end, [&](std::int64_t column, double value) {
        block[column - begin].push_back({row, time[row], value});
      });
    }
    for (std::int64_t column = begin; column < end; ++column) visit(column, block[column - begin]);
  };
  parallel_ranges(thread_count(*context_), known_.columns(), width, read_block);
  check_stop(*context_);
}

void TimeSeries::for_gaps_around(std::span<const Cell> holes,
                                 const std::function<void(std::int64_t, const Gap&)>& visit) const {
  std::vector<std::int64_t> order(holes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::int64_t first, std::int64_t second) {
    return holes[first].column < holes[second].column;
  });
  for_each([&](std::int64_t column, Series series) {
    auto next = std::partition_point(order.begin(), order.end(), [&](std::int64_t index) {
      return holes[index].column < column;
    });
    for (; next != order.end() && holes[*next].column == column; ++next) {
      const auto after = std::partition_point(series.begin(), series.end(), [&](const Sample& at) {
        return at.row < holes[*next].row;
      });
      visit(*next, gap_before(series, after - series.begin(), rows()));
    }
  });
}

double usual_step(const TimeAxis& axis) {
  if (axis.times.size() < 2) return 0;
  std::vector<double> steps(axis.times.size());
  std::adjacent_difference(axis.times.begin(), axis.times.end(), steps.begin());
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::nth_element(steps.begin() + 1, middle, steps.end());
  return *middle;
}

std::vector<RowRange> empty_runs(std::span<const std::int32_t> row_counts) {
  std::vector<RowRange> runs;
  for (std::int64_t row = 0; row < std::ssize(row_counts); ++row) {
    if (row_counts[row] > 0) continue;
    if (runs.empty() || runs.back().end != row) runs.push_back({row, row});
    ++runs.back().end;
  }
  return runs;
}

}  // namespace gapless
