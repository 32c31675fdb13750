#include "gapless/inspect.hpp"

#include <algorithm>
#include <cmath>

#include "survey/implausible_cells.hpp"
#include "survey/oddities.hpp"
#include "survey/period.hpp"
#include "survey/profile.hpp"
#include "survey/series.hpp"
#include "survey/structure.hpp"

namespace gapless {
namespace {

TimeInspection inspect_time(const Context& context, const Table& table, const Profile& profile,
                            const TimeAxis& axis) {
  TimeInspection found{.step = usual_step(axis),
                       .period = find_period(context, table, profile, ticks_of(axis))};
  for (std::size_t row = 1; row < axis.times.size(); ++row) {
    const double steps = (axis.times[row] - axis.times[row - 1]) / found.step;
    found.skipped_steps += std::llround(std::clamp(steps - 1, 0.0, 1e12));
  }

  const KnownCells known(table);
  std::vector<TimeInspection> columns(known.columns());
  TimeSeries(context, known).for_each([&](std::int64_t column, Series series) {
    for_each_gap(series, known.rows(), [&](const Gap& gap) {
      ++columns[column].gaps;
      columns[column].longest_gap = std::max(columns[column].longest_gap, gap.rows.size());
    });
  });
  for (const TimeInspection& column : columns) {
    found.gaps += column.gaps;
    found.longest_gap = std::max(found.longest_gap, column.longest_gap);
  }
  return found;
}

}  // namespace

Inspection inspect(const Context& context, const Table& table) {
  const Profile profile = profile_of(context, table);
  const bool is_empty = profile.all.count() == 0;
  Inspection found{
      .rows = std::ssize(profile.row_counts),
      .columns = std::ssize(profile.columns),
      .known = profile.all.count(),
      .empty_rows = std::ssize(profile.row_counts) - profile.used_rows,
      .empty_columns = std::ssize(profile.columns) - profile.used_columns,
      .constant_columns = std::count_if(
          profile.columns.begin(), profile.columns.end(),
          [](const Moments& column) { return column.count() > 1 && column.is_constant(); }),
      .min = is_empty ? hole<> : profile.all.min(),
      .mean = profile.all.mean(),
      .max = is_empty ? hole<> : profile.all.max(),
      .symmetric = is_symmetric(table),
  };
  if (table.time) found.time = inspect_time(context, table, profile, *table.time);
  warn_of_empty_columns(table, profile, found.warnings);
  warn_of_empty_rows(table, profile, found.warnings);
  warn_of_zero_runs(context, table, profile, found.warnings);
  const PlausibleRanges ranges = plausible_ranges(context, table, profile);
  implausible_cells(context, table, profile, ranges, found.warnings);
  ColumnLinks links(profile);
  links.add(table);
  warn_of_unlinked_blocks(table, links, found.warnings);
  return found;
}

}  // namespace gapless
