#include "complete/open_ends.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "complete/gap_copier.hpp"
#include "core/shuffle.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

// An ordinary gap may touch an edge by chance. An open end is this many times as long as the inner
// gap in which the average hole lies.
constexpr double ordinary_lengths = 4;
// Shares of all holes.
constexpr double share_worth_copying = 0.01;
constexpr double share_worth_warning = 0.05;

struct GapCensus {
  std::int64_t inner_holes = 0;
  double inner_squares = 0;
  std::vector<RowRange> at_edges;
};

}  // namespace

OpenEnds::OpenEnds(const Job& job, const Outages& outages, double rate)
    : rows_(std::ssize(job.profile.row_counts)), rate_(rate), extents_(job.profile.columns.size()) {
  std::vector<GapCensus> columns(extents_.size());
  const TimeSeries all_series(job.context, KnownCells(job.table));
  all_series.for_each([&](std::int64_t column, Series series) {
    if (series.empty()) return;
    const RowRange rows{series.front().row, series.back().row + 1};
    extents_[column] = {rows,
                        static_cast<double>(series.size()) / static_cast<double>(rows.size())};
    GapCensus census;
    for_each_gap(series, rows_, [&](const Gap& gap) {
      if (job.limits.is_too_long(gap, all_series.times())) return;
      if (gap.before.exists() && gap.after.exists()) {
        census.inner_holes += gap.rows.size();
        census.inner_squares += static_cast<double>(gap.rows.size() * gap.rows.size());
      } else {
        census.at_edges.push_back(gap.rows);
      }
    });
    columns[column] = std::move(census);
  });

  double squares = 0;
  for (const GapCensus& census : columns) {
    holes_ += census.inner_holes;
    squares += census.inner_squares;
  }
  longest_ordinary_ = ordinary_lengths * (holes_ > 0 ? squares / static_cast<double>(holes_) : 1);
  double open_holes = 0;
  for (std::int64_t column = 0; column < std::ssize(columns); ++column) {
    for (const RowRange& gap : columns[column].at_edges) {
      holes_ += gap.size();
      const auto length = static_cast<double>(gap.size());
      if (length <= longest_ordinary_) continue;
      ends_.push_back({column, gap, outages.cover_most_of(gap)});
      open_holes += length;
      lone_cells_ += ends_.back().is_outage ? 0 : rate * length;
    }
  }
  if (open_holes < share_worth_copying * static_cast<double>(holes_)) ends_.clear();
}

bool OpenEnds::includes(const RowRange& gap) const {
  return !ends_.empty() && (gap.begin == 0 || gap.end == rows_) &&
         static_cast<double>(gap.size()) > longest_ordinary_;
}

/// In rows, for a copy in the series `host` that hides at most about `cells`.
std::int64_t OpenEnds::copy_length(const End& end, std::int64_t host, double cells) const {
  const Extent& extent = extents_[host];
  const std::int64_t room = std::min(end.rows.size(), extent.rows.size() / spans_per_longest_copy);
  if (room == 0) return 0;
  return std::llround(std::clamp(cells / extent.density, 0.0, static_cast<double>(room)));
}

std::int64_t OpenEnds::longest_copy(const End& end) const {
  const double own_cells = rate_ * static_cast<double>(end.rows.size());
  return copy_length(end, end.column, end.is_outage ? own_cells : lone_cells_);
}

std::vector<RowRange> OpenEnds::draw_kept_rows(const Random& random) const {
  std::vector<RowRange> kept(extents_.size(), {0, rows_});
  const auto copy = [&](const End& end, std::int64_t host, std::int64_t length) {
    if (end.rows.begin == 0) {
      kept[host].begin = extents_[host].rows.begin + length;
    } else {
      kept[host].end = extents_[host].rows.end - length;
    }
  };
  std::vector<End> lone;
  std::vector<bool> is_open(extents_.size());
  for (const End& end : ends_) {
    is_open[end.column] = true;
    if (end.is_outage) {
      copy(end, end.column, longest_copy(end));
    } else {
      lone.push_back(end);
    }
  }
  if (lone.empty()) return kept;

  // A few copies of full length, since the error grows with the distance from the known value.
  double owed = lone_cells_;
  const auto copy_while_owed = [&](const End& end, std::int64_t host) {
    const std::int64_t length = copy_length(end, host, owed);
    copy(end, host, length);
    owed -= static_cast<double>(length) * extents_[host].density;
  };
  shuffle(lone, Random(random.bits(0), 1));
  for (const End& end : lone) copy_while_owed(end, end.column);

  // An edge takes one copy, so other series take the rest: half at most, or it would be an outage.
  std::vector<std::int64_t> others;
  for (std::int64_t column = 0; column < std::ssize(extents_); ++column) {
    if (!is_open[column]) others.push_back(column);
  }
  shuffle(others, Random(random.bits(0), 2));
  for (std::size_t index = 0; index < others.size() / 2; ++index) {
    copy_while_owed(lone[index % lone.size()], others[index]);
  }
  return kept;
}

void OpenEnds::warn_of_untried(const Table& table, Warnings& warnings) const {
  std::int64_t untried = 0;
  std::vector<bool> is_untried(extents_.size());
  for (const End& end : ends_) {
    if (longest_copy(end) == end.rows.size()) continue;
    untried += end.rows.size();
    is_untried[end.column] = true;
  }
  if (static_cast<double>(untried) <= share_worth_warning * static_cast<double>(holes_)) return;
  const Mentions columns(std::ssize(extents_), [&](std::int64_t at) { return is_untried[at]; });
  warnings.push_back("the reported error and the intervals do not speak for " +
                     counted(untried, "hole") + " before the first or after the last value of " +
                     columns.text("column", table.column_labels) +
                     ": those gaps are longer than can be tried; --max-gap leaves them empty");
}

}  // namespace gapless
