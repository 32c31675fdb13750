#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/require.hpp"
#include "gapless/counters.hpp"
#include "table/counter_rises.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"
#include "table/timestamp.hpp"

namespace gapless {
namespace {

std::vector<Poll> polls_in_order(const Counter& counter) {
  std::vector<Poll> polls;
  std::copy_if(
      counter.polls.rbegin(), counter.polls.rend(), std::back_inserter(polls),
      [](const Poll& poll) { return std::isfinite(poll.time) && std::isfinite(poll.rest); });
  std::ranges::stable_sort(polls, {}, &Poll::time);
  polls.erase(std::ranges::unique(polls, {}, &Poll::time).begin(), polls.end());
  return polls;
}

/// Calls `visit(row, begin, end)` for each run of polls that are nearest to one row.
template <class Visit>
void for_polls_of_rows(const std::vector<Poll>& polls, const std::vector<double>& rows,
                       const Visit& visit) {
  std::size_t end = 0;
  for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
    const std::size_t begin = end;
    const bool is_last = row + 1 == std::ssize(rows);
    while (end < polls.size() && (is_last || polls[end].time < (rows[row] + rows[row + 1]) / 2))
      ++end;
    if (end > begin) visit(row, begin, end);
  }
}

/// Of the polls in a row, the nearest ends its interval; the others still count.
std::vector<GapTotal> set_rates(const CounterRises& series, const std::vector<double>& rows,
                                std::int64_t column, DenseMatrix<double>& cells) {
  const std::vector<Poll>& polls = series.polls;
  std::vector<GapTotal> totals;
  std::int64_t last_row = -1;
  std::size_t last = 0;
  for_polls_of_rows(polls, rows, [&](std::int64_t row, std::size_t begin, std::size_t end) {
    std::size_t nearest = begin;
    for (std::size_t at = begin; at < end; ++at) {
      if (std::abs(polls[at].time - rows[row]) < std::abs(polls[nearest].time - rows[row]))
        nearest = at;
    }
    double rise = 0;
    for (std::size_t at = last + 1; at <= nearest; ++at) rise += series.rises[at];
    if (last_row >= 0 && !std::isnan(rise)) {
      const double rate = rise / (polls[nearest].time - polls[last].time);
      if (row == last_row + 1) {
        cells(row, column) = rate;
      } else {
        totals.push_back({column, last_row + 1, row - last_row, rate});
      }
    }
    last_row = row;
    last = nearest;
  });
  return totals;
}

void set_means(const std::vector<Poll>& polls, const std::vector<double>& rows, std::int64_t column,
               DenseMatrix<double>& cells) {
  for_polls_of_rows(polls, rows, [&](std::int64_t row, std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t at = begin; at < end; ++at) sum += value_of_poll(polls[at]);
    cells(row, column) = sum / static_cast<double>(end - begin);
  });
}

bool stands_still(const std::vector<Poll>& polls) {
  constexpr std::size_t enough_to_tell = 20;
  if (polls.size() < enough_to_tell || value_of_poll(polls.front()) == 0) return false;
  return std::ranges::all_of(polls, [&](const Poll& poll) {
    return poll.count == polls.front().count && poll.rest == polls.front().rest;
  });
}

struct CounterOutcome {
  CounterRises counts;  ///< Without its polls and rises.
  std::int64_t polls = 0;
  bool stands_still = false;  ///< At a reading other than 0.
  std::vector<GapTotal> totals;
};

void warn_of_counters(const std::vector<CounterOutcome>& outcomes, bool is_clock, Rates& rates) {
  const auto warn = [&](const auto& applies, const std::string& before, std::string_view after) {
    std::vector<std::string> labels;
    for (std::size_t column = 0; column < outcomes.size(); ++column) {
      if (applies(outcomes[column])) labels.push_back(rates.table.column_labels[column]);
    }
    if (!labels.empty()) rates.warnings.push_back((before + excerpts(labels)).append(after));
  };
  const auto has_restarted = [](const CounterOutcome& each) { return each.counts.restarts > 0; };
  if (const auto first = std::ranges::find_if(outcomes, has_restarted); first != outcomes.end()) {
    const double time = first->counts.first_restart;
    warn(
        has_restarted,
        fmt::format("{} restart{} of the counters ", rates.restarts, rates.restarts > 1 ? "s" : ""),
        fmt::format(", such as that before {}; the interval of a restart is a hole",
                    is_clock ? format_timestamp(time) + " UTC" : fmt::format("step {}", time)));
  }
  warn([](const CounterOutcome& each) { return each.counts.false_zeros > 0; },
       "readings of 0 between far larger ones are taken as failed polls in ", "");
  warn(
      [](const CounterOutcome& each) {
        return each.counts.wraps > 2 && 2 * each.counts.wraps > each.polls;
      },
      "wraps come so often in ",
      " that whole turns may go unseen; poll faster, or poll 64-bit counters");
  warn([](const CounterOutcome& each) { return each.stands_still; },
       "readings that never change get a rate of 0 in ",
       "; if they are no counters, as a port's speed is none, name their column with --ignore");
  warn([](const CounterOutcome& each) { return !each.counts.is_counter; },
       "series that often fall, or are negative, are no counters and keep their values: ", "");
}

}  // namespace

Rates rates_of(const Context& context, std::span<const Counter> counters, const TimeAxis& rows,
               std::optional<int> bits) {
  require_option(!bits || bits == 32 || bits == 64, "--counter-bits must be 32 or 64");
  require_input(std::ranges::adjacent_find(rows.times, std::greater_equal()) == rows.times.end(),
                "the times of the rows must rise");
  DenseMatrix<double> cells = all_holes<double>(std::ssize(rows.times), std::ssize(counters));
  std::vector<CounterOutcome> outcomes(counters.size());
  parallel_for(thread_count(context), std::ssize(counters), [&](std::int64_t column) {
    CounterOutcome& outcome = outcomes[column];
    CounterRises series = rises_of(polls_in_order(counters[column]), bits);
    if (series.is_counter) {
      outcome.totals = set_rates(series, rows.times, column, cells);
    } else {
      set_means(series.polls, rows.times, column, cells);
    }
    outcome.stands_still = series.is_counter && stands_still(series.polls);
    outcome.polls = std::ssize(std::exchange(series.polls, {}));
    series.rises = std::vector<double>();
    outcome.counts = std::move(series);
  });
  report_progress(context, "reading", 1);

  Rates rates{.table = {.values = std::move(cells), .time = rows}};
  for (const Counter& counter : counters) rates.table.column_labels.push_back(counter.label);
  for (const CounterOutcome& outcome : outcomes) {
    rates.totals.insert(rates.totals.end(), outcome.totals.begin(), outcome.totals.end());
    rates.wraps += outcome.counts.wraps;
    rates.restarts += outcome.counts.restarts;
  }
  require_input(
      std::ranges::any_of(outcomes, [](const auto& each) { return each.counts.is_counter; }),
      "no series is a counter, since each often falls or is negative; leave out --counter");
  warn_of_counters(outcomes, rows.is_clock, rates);
  return rates;
}

}  // namespace gapless
