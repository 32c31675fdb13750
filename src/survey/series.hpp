// A table with a time axis, read one series at a time.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/row_range.hpp"
#include "gapless/context.hpp"
#include "survey/known_cells.hpp"

namespace gapless {

struct Sample {
  std::int64_t row = -1;  ///< -1 for one from before the table.
  double time = hole<>;
  double value = hole<>;

  [[nodiscard]] bool exists() const { return !std::isnan(value); }
};

using Series = std::span<const Sample>;

/// A run of holes in one series. At an end of the table, that neighbour does not exist.
struct Gap {
  RowRange rows;
  Sample before;
  Sample after;
};

/// The holes just before sample `index`, which may be none; `series.size()` stands for the end.
inline Gap gap_before(Series series, std::int64_t index, std::int64_t rows) {
  const Sample before = index > 0 ? series[index - 1] : Sample{};
  const Sample after = index < std::ssize(series) ? series[index] : Sample{.row = rows};
  return {{before.row + 1, after.row}, before, after};
}

/// A series with no known value has no gaps.
template <class Visit>
void for_each_gap(Series series, std::int64_t rows, Visit&& visit) {
  if (series.empty()) return;
  for (std::int64_t index = 0; index <= std::ssize(series); ++index) {
    const Gap gap = gap_before(series, index, rows);
    if (gap.rows.size() > 0) visit(gap);
  }
}

class TimeSeries {
 public:
  /// `earlier` is empty, or holds for each column the last sample before the table.
  TimeSeries(const Context& context, const KnownCells& known, std::span<const Sample> earlier = {})
      : context_(&context), known_(known), earlier_(earlier) {}

  [[nodiscard]] std::int64_t rows() const { return known_.rows(); }
  [[nodiscard]] const std::vector<double>& times() const { return known_.table().time->times; }

  /// Calls `visit(column, series)` for every column, from several threads.
  void for_each(const std::function<void(std::int64_t, Series)>& visit) const;

  /// Calls `visit(index, gap)` with the gap around each of `holes`, from several threads.
  void for_gaps_around(std::span<const Cell> holes,
                       const std::function<void(std::int64_t, const Gap&)>& visit) const;

 private:
  const Context* context_;
  KnownCells known_;
  std::span<const Sample> earlier_;
};

/// The median distance between rows; 0 if there is only one.
double usual_step(const TimeAxis& axis);

/// The runs of rows whose count is 0.
std::vector<RowRange> empty_runs(std::span<const std::int32_t> row_counts);

}  // namespace gapless
