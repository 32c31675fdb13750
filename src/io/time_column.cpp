#include "io/time_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"
#include "table/time_grid.hpp"

namespace gapless {
namespace {

constexpr std::int64_t labels_per_task = 1 << 14;

std::vector<double> parse_times(const Context& context, const Input& input,
                                const TimeColumn& column) {
  std::vector<double> times(column.labels.size());
  const auto parse = [&](std::int64_t begin, std::int64_t end) {
    Trail trail(input);
    for (std::int64_t at = begin; at < end; ++at) {
      const std::string_view label = trail(column.labels[at]);
      const auto time = column.notation.parse(label);
      if (!time) input.reject(label.data(), unknown_time(label));
      times[at] = *time;
    }
  };
  parallel_ranges(thread_count(context), std::ssize(times), labels_per_task, parse);
  return times;
}

void warn_of_vast_gaps(const Input& input, const TimeColumn& column, const TimeRows& rows,
                       std::vector<std::string>& warnings) {
  const std::vector<std::int64_t> gaps = rows_after_vast_gaps(rows.axis);
  if (gaps.empty()) return;
  std::string_view stray = column.labels[rows.sample_of_row[gaps.front() - 1]];
  std::string_view other = column.labels[rows.sample_of_row[gaps.front()]];
  if (2 * gaps.front() > std::ssize(rows.axis.times)) std::swap(stray, other);
  warnings.push_back(fmt::format(
      "{}: the time {} lies far from the next, {}{}; check it. No steps are added in between",
      input.locate(stray.data()), excerpt(stray), excerpt(other),
      gaps.size() > 1 ? fmt::format(" (one of {} such gaps)", gaps.size()) : ""));
}

}  // namespace

std::string unknown_time(std::string_view label) {
  return fmt::format(
      "{} cannot be read as a time; write all times alike, as numbers or as 2024-03-01 12:30:00, "
      "with a zone on all or none",
      excerpt(label));
}

std::optional<TimeNotation> guess_notation(const Input& input,
                                           std::span<const std::string_view> labels,
                                           bool numbers_are_times) {
  Trail trail(input);
  return TimeNotation::guess(
      labels.size(), [&](std::size_t at) { return trail(labels[at]); }, numbers_are_times);
}

std::vector<std::int64_t> arrange_rows(const Context& context, const Input& input,
                                       const TimeColumn& column, Reading& reading) {
  const std::vector<double> times = parse_times(context, input, column);
  TimeRows rows = rows_for_times(times, column.notation.is_clock());
  warn_of_vast_gaps(input, column, rows, reading.warnings);

  std::optional<double> step = column.step;
  if (!step && column.adds_skipped_steps) {
    step = regular_step(rows.axis);
    if (!step && rows.axis.times.size() > 1) {
      reading.warnings.push_back(fmt::format(
          "{}: the times are not evenly spaced, so each is a step of its own; --step puts them on "
          "a regular grid",
          input.name()));
    }
  }
  if (step) {
    constexpr std::int64_t most_added_rows = 10'000'000;
    const std::int64_t most_rows =
        std::ssize(times) + std::min(most_added_rows, most_implied_cells / column.series);
    auto grid = rows_on_grid(rows, *step, most_rows);
    if (!grid) {
      input.reject(
          fmt::format("a step of {}{} would make more than {} rows; give a longer --step, or look "
                      "for a stray time",
                      *step, rows.axis.is_clock ? " s" : "", most_rows));
    }
    rows = std::move(*grid);
  }

  std::vector<std::string>& labels = reading.table.row_labels;
  labels.reserve(rows.axis.times.size());
  Trail trail(input);
  for (const double time : rows.axis.times) {
    const std::int64_t sample = rows.sample_of_row[labels.size()];
    const std::string_view example = trail(column.labels[sample]);
    labels.push_back(time == times[sample] ? std::string(example)
                                           : column.notation.format(time, example));
  }
  reading.table.time = std::move(rows.axis);
  reading.naming.time = column.notation;
  return std::move(rows.row_of_sample);
}

}  // namespace gapless
