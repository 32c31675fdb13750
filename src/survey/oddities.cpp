#include "survey/oddities.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "survey/series.hpp"
#include "survey/wording.hpp"

namespace gapless {
namespace {

struct ZeroRun {
  std::int64_t zeros = 0;
  std::int64_t first_row = 0;
};

ZeroRun suspicious_zero_run(Series series) {
  // Half a day of hourly values.
  constexpr std::int64_t shortest = 12;
  ZeroRun longest;
  ZeroRun run;
  std::int64_t zeros = 0;
  for (const Sample& sample : series) {
    if (sample.value != 0) {
      run = {};
      continue;
    }
    if (run.zeros == 0) run.first_row = sample.row;
    ++run.zeros;
    ++zeros;
    if (run.zeros > longest.zeros) longest = run;
  }
  const bool is_seldom_zero = 4 * (zeros - longest.zeros) < std::ssize(series) - longest.zeros;
  return longest.zeros >= shortest && is_seldom_zero ? longest : ZeroRun{};
}

void warn_of_blackouts(const Table& table, const Profile& profile, Warnings& warnings) {
  std::vector<RowRange> blackouts = empty_runs(profile.row_counts);
  // Rates and other differences have no first value.
  std::erase_if(blackouts, [](const RowRange& rows) { return rows.end == 1; });
  if (blackouts.empty() || profile.used_columns == 1) return;
  const RowRange longest = *std::max_element(
      blackouts.begin(), blackouts.end(),
      [](const RowRange& first, const RowRange& second) { return first.size() < second.size(); });
  warnings.push_back(fmt::format(
      "{} in which every series is absent: {}{} from row {}; fills there may hide an outage",
      counted(std::ssize(blackouts), "blackout"), blackouts.size() > 1 ? "the longest is " : "",
      counted(longest.size(), "step"), name_of(table.row_labels, longest.begin)));
}

}  // namespace

void warn_of_empty_columns(const Table& table, const Profile& profile, Warnings& warnings) {
  const Mentions empty(std::ssize(profile.columns),
                       [&](std::int64_t column) { return profile.columns[column].count() == 0; });
  if (empty.any()) {
    warnings.push_back("no known value in " + empty.text("column", table.column_labels));
  }
}

void warn_of_empty_rows(const Table& table, const Profile& profile, Warnings& warnings) {
  if (table.time) return warn_of_blackouts(table, profile, warnings);
  const Mentions empty(std::ssize(profile.row_counts),
                       [&](std::int64_t row) { return profile.row_counts[row] == 0; });
  if (!empty.any()) return;
  constexpr int telling_run = 5;
  const bool may_be_series = profile.columns.size() == 1 ||
                             !std::ranges::search_n(profile.row_counts, telling_run, 0).empty();
  warnings.push_back("no known value in " + empty.text("row", table.row_labels) +
                     (may_be_series ? "; if rows are time steps, pass --time-axis 0" : ""));
}

void warn_of_zero_runs(const Context& context, const Table& table, const Profile& profile,
                       Warnings& warnings) {
  if (!table.time || profile.all.min() > 0) return;
  std::vector<ZeroRun> runs(profile.columns.size());
  TimeSeries(context, KnownCells(table)).for_each([&](std::int64_t column, Series series) {
    runs[column] = suspicious_zero_run(series);
  });
  const Mentions columns(std::ssize(runs),
                         [&](std::int64_t column) { return runs[column].zeros > 0; });
  if (!columns.any()) return;
  const ZeroRun longest = *std::max_element(
      runs.begin(), runs.end(),
      [](const ZeroRun& first, const ZeroRun& second) { return first.zeros < second.zeros; });
  warnings.push_back(fmt::format(
      "a long run of 0 in {}, up to {} values from row {}; 0 counts as data, so pass --missing 0 "
      "if it means no measurement",
      columns.text("column", table.column_labels), longest.zeros,
      name_of(table.row_labels, longest.first_row)));
}

void warn_of_unlinked_blocks(const Table& table, const ColumnLinks& links, Warnings& warnings) {
  const std::vector<std::int64_t> firsts = links.firsts();
  if (firsts.size() < 2) return;
  warnings.push_back(fmt::format(
      "the known cells form {} blocks that share no row or column, such as those of columns {} and "
      "{}; nothing links them, so fills across blocks are guesses",
      firsts.size(), name_of(table.column_labels, firsts[0]),
      name_of(table.column_labels, firsts[1])));
}

}  // namespace gapless
