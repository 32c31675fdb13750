// The one pass that gives the sums of distances, the rows' means and the group model.
#include <array>
#include <mutex>

#include "backends/cpu/pattern.hpp"
#include "backends/reference/runs.hpp"
#include "kernels/pattern_groups.hpp"

namespace gapless {
namespace {

/// One task's sums.
class SpanWalk {
 public:
  explicit SpanWalk(int line_size) : line_size_(line_size) {}

  /// Takes entries of one row, as if they were its first, and returns the sum of their distances.
  std::int64_t take(std::int32_t row, const std::int32_t* columns, std::int64_t count) {
    const int line_size = line_size_;
    std::int64_t sum = 0;
    std::int64_t loads = 0;
    WideSum squares = 0;
    std::uint32_t least = least_;
    GroupLine line;
    for (std::int64_t entry = 0; entry < count; ++entry) {
      const std::uint32_t distance = std::abs(columns[entry] - row);
      sum += distance;
      squares += std::uint64_t{distance} * distance;
      least = std::min(least, distance);
      // The extra bit spares a test for zero, and is too low to change a bin.
      ++counts_[CoarseBins::of(distance, std::bit_width(distance | 1U << CoarseBins::bits))];
      loads += line.reach(columns[entry], line_size);
    }
    most_ = std::max({most_, distance_of(row, columns[0]), distance_of(row, columns[count - 1])});
    least_ = least;
    distances_ += sum;
    squares_ += squares;
    loads_ += loads;
    line_ = line;
    return sum;
  }

  [[nodiscard]] GroupLine line() const { return line_; }

  void add_to(EntryTotals& totals) const {
    totals.distances += distances_;
    totals.squares += squares_;
    totals.least = std::min(totals.least, least_);
    totals.most = std::max(totals.most, most_);
    totals.group_loads += loads_;
    for (int bin = 0; bin < CoarseBins::count; ++bin) totals.coarse_counts[bin] += counts_[bin];
  }

 private:
  int line_size_;
  GroupLine line_;
  std::uint32_t least_ = ~0U;
  std::uint32_t most_ = 0;
  std::int64_t distances_ = 0;
  std::int64_t loads_ = 0;
  WideSum squares_ = 0;
  std::array<std::uint32_t, CoarseBins::count> counts_{};
};

/// What a task knows of the rows that it shares with its neighbours.
struct SpanEnds {
  std::int64_t first_row = -1;  ///< Negative unless it began in an earlier task.
  std::int64_t first_sum = 0;
  std::int64_t last_sum = 0;
  GroupLine line;
};

}  // namespace

EntryTotals CpuPatterns::walk(const SparsePattern& pattern, int line_size, double* row_means) {
  const CompressedLines<double>& rows = pattern.rows;
  const auto set_mean = [&](std::int64_t row, std::int64_t sum) {
    row_means[row] = static_cast<double>(sum) / (rows.starts[row + 1] - rows.starts[row]);
  };
  parallel_ranges(engine_.threads, rows.count, rows_per_task,
                  [&](auto top, auto end) { std::fill(row_means + top, row_means + end, -1.0); });

  EntryTotals totals;
  std::mutex totals_mutex;
  const auto spans = engine_.map_ranges(rows.known, entries_per_task, [&](auto begin, auto end) {
    SpanWalk span(line_size);
    SpanEnds ends;
    for_runs(rows, begin, end, [&](std::int64_t row, std::int64_t first, std::int64_t count) {
      ends.last_sum = span.take(static_cast<std::int32_t>(row), rows.indices + first, count);
      if (first == rows.starts[row]) return set_mean(row, ends.last_sum);
      ends.first_row = row;
      ends.first_sum = ends.last_sum;
    });
    ends.line = span.line();
    const std::scoped_lock lock(totals_mutex);
    span.add_to(totals);
    return ends;
  });

  std::int64_t sum = 0;
  GroupLine line;
  for (std::int64_t task = 0; task < std::ssize(spans); ++task) {
    const SpanEnds& span = spans[task];
    if (span.first_row < 0) {
      sum = span.last_sum;
      line = span.line;
      continue;
    }
    set_mean(span.first_row, sum += span.first_sum);
    const std::int64_t begin = task * entries_per_task;
    const std::int64_t count = std::min(entries_per_task, rows.starts[span.first_row + 1] - begin);
    const bool fills_span = count == entries_per_task;
    const SeamMend mend =
        mend_seam(rows.indices + begin, count, fills_span, line_size, line, span.line);
    totals.group_loads += mend.more_loads;
    line = mend.line;
    if (!fills_span) sum = span.last_sum;
  }
  return totals;
}

}  // namespace gapless
