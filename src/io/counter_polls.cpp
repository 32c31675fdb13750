#include "io/counter_polls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "io/table_source.hpp"
#include "io/time_rows.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

/// Above 2^53 only the text has the last digits, maybe with separators or with ".0" behind them.
Poll poll_of(double time, double value, std::string_view text) {
  if (value < 0 || value > 0x1p64) return {time, 0, value};
  if (value < 0x1p53) return {time, static_cast<std::uint64_t>(value), value - std::floor(value)};
  std::string digits;
  std::ranges::copy_if(text.substr(0, text.find_first_of("eE")), std::back_inserter(digits),
                       is_digit);
  for (std::size_t size = 16; size <= std::min<std::size_t>(digits.size(), 20); ++size) {
    std::uint64_t count = 0;
    const auto error = std::from_chars(digits.data(), digits.data() + size, count).ec;
    if (error == std::errc{} && static_cast<double>(count) == value) return {time, count};
  }
  return value < 0x1p64 ? Poll{time, static_cast<std::uint64_t>(value)} : Poll{time, 0, value};
}

/// Such as 1.23457E+12, which is how a spreadsheet saves a long number.
bool lacks_last_digits(double value, std::string_view text) {
  const std::size_t exponent = text.find_first_of("eE");
  return exponent != std::string_view::npos &&
         std::ranges::count_if(text.substr(0, exponent), is_digit) <= std::log10(value);
}

/// It rises far more often than it falls, and falls only as in a wrap or a restart.
bool looks_like_counter(const Matrix& cells, std::int64_t column) {
  constexpr int fewest_rises = 10;
  int rises = 0;
  int restarts = 0;
  int wraps = 0;
  double last = hole<>;
  bool is_small = true;
  for (std::int64_t row = 0; row < row_count(cells); ++row) {
    const double value = value_at(cells, row, column);
    if (std::isnan(value)) continue;
    const bool may_wrap = last < 0x1p32 && last - value > 0x1p30;
    if (value < 0 || (value < last && value > last / 2 && !may_wrap)) return false;
    if (value < last) ++(may_wrap ? wraps : restarts);
    rises += value > last;
    is_small = is_small && value < 1000;
    last = value;
  }
  return rises >= fewest_rises * (1 + restarts) && rises >= 2 * wraps && !is_small;
}

}  // namespace

CounterPolls::CounterPolls(const Input& input, const ReadOptions& options,
                           const Allowance& allowance, const Reading& reading, std::int64_t columns,
                           std::int64_t count)
    : input_(input), options_(options), counters_(columns), places_(columns) {
  require_option(options.duplicates == Duplicates::error || options.duplicates == Duplicates::last,
                 "readings of a counter cannot be averaged or added up; give --duplicates last");
  const std::int64_t rows = std::ssize(reading.table.row_labels);
  require_memory(input.name() + ": --counter, which holds all its polls,",
                 reading.layout_bytes + 32 * count + 8 * rows * columns, allowance.bytes);
  const std::vector<std::string>& labels = reading.table.column_labels;
  for (std::int64_t column = 0; column < columns; ++column) {
    counters_[column].label = labels.empty() ? std::to_string(column + 1) : labels[column];
    counters_[column].polls.reserve(count / columns);
    places_[column].reserve(count / columns);
  }
}

void CounterPolls::add(std::int64_t column, double time, double value, std::string_view text) {
  if (std::isnan(value)) return;
  counters_[column].polls.push_back(poll_of(time, value, text));
  places_[column].push_back(text.data());
  // A round count may be exact, but then few are.
  constexpr int telling_count = 5;
  if (lacks_last_digits(value, text) && ++rounded_readings_ == telling_count) rounded_ = text;
}

void CounterPolls::reject_clashes(const Reading& reading, std::size_t column) const {
  const std::vector<Poll>& polls = counters_[column].polls;
  std::vector<std::size_t> order(polls.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t at) { return polls[at].time; });
  const auto clash = std::ranges::adjacent_find(order, [&](std::size_t a, std::size_t b) {
    return polls[a].time == polls[b].time &&
           (polls[a].count != polls[b].count || polls[a].rest != polls[b].rest);
  });
  if (clash == order.end() || !reading.table.time) return;
  const std::vector<double>& times = reading.table.time->times;
  const auto row = std::ranges::lower_bound(times.begin(), times.end() - 1, polls[*clash].time);
  throw Doubt(
      input_.locate(places_[column][clash[1]]),
      fmt::format("{} has another reading for the same time on line {}; remove one, or give "
                  "--duplicates last{}",
                  excerpt(counters_[column].label), input_.line_of(places_[column][*clash]),
                  summer_time_remedy(reading, row - times.begin())),
      {{"--duplicates", "last"}, [](ReadOptions& read) { read.duplicates = Duplicates::last; }});
}

void CounterPolls::finish(const Context& context, Reading& reading) {
  if (!reading.table.time) return;
  for (std::size_t column = 0; column < counters_.size(); ++column) {
    if (options_.duplicates == Duplicates::error) reject_clashes(reading, column);
  }
  places_.clear();
  reading.store.reset();
  reading.table.values = {};
  Rates rates;
  try {
    rates = rates_of(context, counters_, *reading.table.time, options_.counter_bits);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    input_.reject(error.what());
  }
  reading.table.values = std::move(rates.table.values);
  if (!reading.table.time->is_clock) {
    reading.warnings.push_back(input_.name() +
                               ": the times are plain numbers, so the rates are for each of their "
                               "units, be that a second or a spreadsheet's day");
  }
  if (!rounded_.empty()) {
    reading.warnings.push_back(fmt::format(
        "{}: readings such as {} may have lost their last digits, which makes the rates "
        "coarse; export the counters with all digits",
        input_.locate(rounded_.data()), excerpt(rounded_)));
  }
  reading.holds_rates = true;
  reading.totals = std::move(rates.totals);
  for (const std::string& warning : rates.warnings)
    reading.warnings.push_back(input_.name() + ": " + warning);
  reading.notes.tell(
      "counters",
      fmt::format("as rates per {}; wraps: {}, restarts: {}, gaps with a known total: {}",
                  reading.table.time->is_clock ? "second" : "step", rates.wraps, rates.restarts,
                  reading.totals.size()));
}

void hint_at_counters(const std::string& name, Reading& reading) {
  const Table& table = reading.table;
  const std::int64_t columns = column_count(table.values);
  if (!table.time || !table.time->is_clock || table.column_labels.empty()) return;
  // Long enough for a daily cycle to turn, and short enough to cost nothing.
  const RowRange rows{0, std::min({row_count(table.values), std::int64_t{2048},
                                   (1 << 18) / std::min<std::int64_t>(columns, 256)})};
  const ColumnRange first{0, std::min<std::int64_t>(columns, 256)};
  const Matrix cells = reading.store ? reading.store->block(rows, first)
                                     : HeldCells(table.values).block(rows, first);
  std::vector<std::string> labels;
  for (std::int64_t column = 0; column < first.end; ++column) {
    if (looks_like_counter(cells, column)) labels.push_back(table.column_labels[column]);
  }
  if (labels.empty()) return;
  reading.warnings.push_back(
      fmt::format("{}: series that only rise may be counters, which --counter turns into rates: {}",
                  name, excerpts(labels)));
  if (2 * std::ssize(labels) >= first.end) reading.notes.suggest({"--counter"});
}

std::span<const GapTotal> totals_of(const TableFile& file) {
  return file.source().reading.totals;
}

}  // namespace gapless
