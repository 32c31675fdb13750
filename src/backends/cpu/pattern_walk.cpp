// The one pass that gives the sums of distances, the rows' means and the group model.
#include <array>
#include <mutex>

#include "backends/cpu/pattern.hpp"
#include "backends/cpu/pattern_blocks.hpp"
#include "kernels/pattern_groups.hpp"

namespace gapless {
namespace {

/// What a task knows of the rows that it shares with its neighbours.
struct SpanEnds {
  std::int64_t first_row = -1;  ///< Negative unless it began in an earlier task.
  std::int64_t first_sum = 0;
  std::int64_t last_sum = 0;
  GroupLine line;
};

double mean_of(const CompressedLines<double>& rows, std::int64_t row, std::int64_t sum) {
  return static_cast<double>(sum) / (rows.starts[row + 1] - rows.starts[row]);
}

/// One task, which goes on as if its first entry began a row.
class SpanWalk {
 public:
  SpanWalk(const CompressedLines<double>& rows, std::int64_t begin, double* row_means)
      : rows_(rows), begin_(begin), row_means_(row_means) {}

  void take(const PatternRoutines& routines, const EntryBlock& block, int line_size) {
    BlockSums sums;
    const std::uint32_t line_end = block.run_rows[0] == row_ ? ends_.line.end : 0;
    routines.walk(block, line_size, line_end, counts_.data(), sums);
    ends_.line.end = sums.line_end;
    squares_ += (WideSum{sums.high_squares} << 32) + sums.low_squares;
    least_ = std::min(least_, sums.least);
    most_ = std::max(most_, sums.most);
    loads_ += sums.group_loads;
    for (int run = 0; run < block.runs; ++run) {
      ends_.last_sum = sums.run_sums[run] + (block.run_rows[run] == row_ ? ends_.last_sum : 0);
      distances_ += sums.run_sums[run];
      row_ = block.run_rows[run];
      if (rows_.starts[row_] >= begin_) {
        row_means_[row_] = mean_of(rows_, row_, ends_.last_sum);
      } else {
        ends_.first_row = row_;
        ends_.first_sum = ends_.last_sum;
      }
    }
  }

  SpanEnds add_to(EntryTotals& totals) const {
    totals.distances += distances_;
    totals.squares += squares_;
    totals.least = std::min(totals.least, least_);
    totals.most = std::max(totals.most, most_);
    totals.group_loads += loads_;
    for (int bin = 0; bin < CoarseBins::count; ++bin) totals.coarse_counts[bin] += counts_[bin];
    return ends_;
  }

 private:
  CompressedLines<double> rows_;
  std::int64_t begin_;
  double* row_means_;
  std::int64_t row_ = -1;
  SpanEnds ends_;
  std::uint32_t least_ = ~0U;
  std::uint32_t most_ = 0;
  std::int64_t distances_ = 0;
  std::int64_t loads_ = 0;
  WideSum squares_ = 0;
  std::array<std::uint32_t, CoarseBins::count> counts_{};
};

}  // namespace

EntryTotals CpuPatterns::walk(const SparsePattern& pattern, int line_size, double* row_means) {
  const CompressedLines<double>& rows = pattern.rows;
  parallel_ranges(engine_.threads, rows.count, rows_per_task,
                  [&](auto top, auto end) { std::fill(row_means + top, row_means + end, -1.0); });

  EntryTotals totals;
  std::mutex totals_mutex;
  const auto spans = engine_.map_ranges(rows.known, entries_per_task, [&](auto begin, auto end) {
    SpanWalk span(rows, begin, row_means);
    for_entry_blocks(rows, begin, end, [&](const EntryBlock& block) {
      span.take(*engine_.set->patterns, block, line_size);
    });
    const std::scoped_lock lock(totals_mutex);
    return span.add_to(totals);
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
    sum += span.first_sum;
    row_means[span.first_row] = mean_of(rows, span.first_row, sum);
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
