#include "survey/series.hpp"

#include <algorithm>
#include <numeric>

#include "core/arithmetic.hpp"
#include "core/order_statistics.hpp"
#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {
namespace {

/// So that each block of columns need not search all hidden cells for each row. Empty if none is.
std::vector<std::span<const Cell>> hidden_by_row(const KnownCells& known) {
  const std::span<const Cell> hidden = known.hidden();
  std::vector<std::span<const Cell>> rows(hidden.empty() ? 0 : known.rows());
  for (std::size_t begin = 0, end = 0; begin < hidden.size(); begin = end) {
    while (end < hidden.size() && hidden[end].row == hidden[begin].row) ++end;
    rows[hidden[begin].row] = hidden.subspan(begin, end - begin);
  }
  return rows;
}

}  // namespace

void TimeSeries::for_each(const std::function<void(std::int64_t, Series)>& visit) const {
  // A dense block is a few cache lines wide. Every sparse block searches every row, so they are
  // few.
  const std::int64_t width = known_.is_sparse()
                                 ? std::max<std::int64_t>(16, ceil_div(known_.columns(), 16))
                                 : std::clamp<std::int64_t>(known_.columns() / 1024 * 16, 16, 64);
  const std::vector<std::span<const Cell>> hidden = hidden_by_row(known_);
  const std::vector<double>& time = times();
  const auto read_block = [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::vector<Sample>> block(end - begin);
    if (!known_.is_sparse()) {
      for (std::vector<Sample>& series : block) series.reserve(rows() + 1);
    }
    for (std::int64_t column = begin; column < end && !earlier_.empty(); ++column) {
      if (earlier_[column].exists()) block[column - begin].push_back(earlier_[column]);
    }
    for (std::int64_t row = 0; row < rows(); ++row) {
      const KnownCells in_row = hidden.empty() ? known_ : known_.hiding(hidden[row]);
      in_row.for_row(row, begin, end, [&](std::int64_t column, double value) {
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
  std::vector<std::int64_t> starts(known_.columns() + 2);
  for (const Cell& cell : holes) ++starts[cell.column + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int64_t> order(holes.size());
  for (std::int64_t index = 0; index < std::ssize(holes); ++index) {
    order[starts[holes[index].column + 1]++] = index;
  }
  for_each([&](std::int64_t column, Series series) {
    for (std::int64_t place = starts[column]; place < starts[column + 1]; ++place) {
      const std::int64_t index = order[place];
      const auto after = std::partition_point(series.begin(), series.end(), [&](const Sample& at) {
        return at.row < holes[index].row;
      });
      visit(index, gap_before(series, after - series.begin(), rows()));
    }
  });
}

double usual_step(const TimeAxis& axis) {
  if (axis.times.size() < 2) return 0;
  std::vector<double> steps(axis.times.size());
  std::adjacent_difference(axis.times.begin(), axis.times.end(), steps.begin());
  return value_of_rank(std::span(steps).subspan(1), std::ssize(steps) / 2 - 1);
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
