#include "io/time_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "table/jitter.hpp"
#include "table/repeated_hours.hpp"
#include "table/reshape.hpp"
#include "table/text.hpp"
#include "table/time_grid.hpp"

namespace gapless {
namespace {

constexpr double clock_change = 3600;

class RowArranger {
 public:
  RowArranger(const Input& input, const TimeColumn& column, Reading& reading)
      : input_(input),
        column_(column),
        notation_(column.notation),
        reading_(reading),
        rows_(rows_for_times(column.times, notation_.is_clock())) {}

  std::vector<std::int64_t> arrange() {
    warn_of_vast_gaps();
    warn_of_a_skipped_hour();
    warn_of_dates_as_steps();
    const bool has_grid = column_.step || column_.adds_skipped_steps;
    if (has_grid) put_on_grid();
    label_rows();
    if (!has_grid && notation_.is_clock()) remove_jitter();
    reading_.table.time = std::move(rows_.axis);
    reading_.naming.time = notation_;
    reading_.notes.tell("time_format", notation_.description());
    return std::move(rows_.row_of_sample);
  }

 private:
  [[nodiscard]] TimeLabel label_of_row(std::int64_t row) const {
    return column_.label_of(rows_.sample_of_row[row]);
  }

  void warn_of_vast_gaps() {
    if (rows_after_vast_gaps(rows_.axis, 0).empty()) return;
    const double step = column_.step ? *column_.step : step_of_polls().value_or(0);
    const std::vector<std::int64_t> gaps = rows_after_vast_gaps(rows_.axis, step);
    if (gaps.empty()) return;
    TimeLabel stray = label_of_row(gaps.front() - 1);
    TimeLabel other = label_of_row(gaps.front());
    if (2 * gaps.front() > std::ssize(rows_.axis.times)) std::swap(stray, other);
    reading_.warnings.push_back(fmt::format(
        "{}: the time {} lies far from the next, {}{}; check it. No steps are added in between",
        input_.locate(stray.text.data()), excerpt(stray.joined()), excerpt(other.joined()),
        gaps.size() > 1 ? fmt::format(" (one of {} such gaps)", gaps.size()) : ""));
  }

  void warn_of_a_skipped_hour() {
    if (!notation_.is_local() || notation_.zone() != nullptr) return;
    const std::vector<double>& times = rows_.axis.times;
    constexpr double jitter = 60;
    for (std::size_t row = 1; row < times.size(); ++row) {
      const double begin =
          (std::floor((times[row - 1] + jitter) / clock_change) + 1) * clock_change;
      const double before = begin - times[row - 1];
      const double after = times[row] - (begin + clock_change);
      if (after < -jitter || before + after > clock_change + jitter) continue;
      // With longer steps, the same hour is skipped every day.
      const bool is_usual = row > 1 && times[row - 1] - times[row - 2] > clock_change + jitter;
      if (is_usual || !is_night_of_clock_changes(begin)) continue;
      const TimeLabel label = label_of_row(static_cast<std::int64_t>(row));
      reading_.warnings.push_back(fmt::format(
          "{}: the hour before {} is absent, as it is when summer time begins; if these are local "
          "times, name their zone with --timezone, and else give --timezone UTC",
          input_.locate(label.text.data()), excerpt(label.joined())));
      return;
    }
  }

  /// 202312 and 202401 are a month apart, and 240131 and 240201 a day.
  void warn_of_dates_as_steps() {
    const std::vector<double>& times = rows_.axis.times;
    const auto is_like_date = [](double time) {
      const double last_part = std::fmod(time, 100);
      return time >= 1e5 && time < 1e6 && last_part >= 1 && last_part <= 31;
    };
    if (notation_.is_clock() || !std::ranges::all_of(times, is_like_date) ||
        times.back() - times.front() <= 31) {
      return;
    }
    const TimeLabel label = label_of_row(0);
    reading_.warnings.push_back(fmt::format(
        "{}: {} is read as a step number; if these are dates, write them as 2024-03 or 2024-03-01",
        input_.locate(label.text.data()), excerpt(label.joined())));
  }

  /// Days, and other steps longer than an hour, follow the local clock unless they are seen not to.
  /// Returns how that clock is set at each time, if the rows now hold its readings.
  std::vector<int> go_by_local_clock() {
    const std::vector<double>& times = rows_.axis.times;
    const auto is_short = [](double a, double b) { return b - a <= 1.5 * clock_change; };
    if (!notation_.is_clock()) return {};
    if (column_.step ? *column_.step <= clock_change
                     : std::ranges::adjacent_find(times, is_short) != times.end()) {
      return {};
    }
    std::vector<int> offset_of_row;
    offset_of_row.reserve(times.size());
    for (const double time : times) {
      offset_of_row.push_back(
          notation_.offset_at(time, label_of_row(std::ssize(offset_of_row)).joined()));
    }
    std::vector<int> offsets;
    std::vector<double> wall_times;
    wall_times.reserve(rows_.row_of_sample.size());
    for (const std::int64_t row : rows_.row_of_sample) {
      wall_times.push_back(times[row] + offsets.emplace_back(offset_of_row[row]));
    }
    TimeRows local = rows_for_times(wall_times, true);
    if (regular_step(rows_.axis).value_or(0) > clock_change &&
        regular_step(local.axis).value_or(0) <= clock_change) {
      return {};
    }
    rows_ = std::move(local);
    return offsets;
  }

  void go_back_to_utc(const std::vector<int>& offsets) {
    std::vector<double>& times = rows_.axis.times;
    for (std::int64_t row = 0; row < std::ssize(times); ++row) {
      const int nearby = offsets[rows_.sample_of_row[row]];
      times[row] -= notation_.offset_at(times[row] - nearby, label_of_row(row).joined());
      if (row > 0 && times[row] <= times[row - 1]) {
        input_.reject(
            label_of_row(row).text.data(),
            "the offset from UTC changes by more than a step; write all times in one zone");
      }
    }
  }

  [[nodiscard]] std::optional<double> step_of_polls() const {
    if (!notation_.is_clock()) return std::nullopt;
    const bool has_polls = !column_.polls_of_series.empty();
    return polling_step(has_polls ? column_.polls_of_series : std::span(&rows_.axis.times, 1));
  }

  /// Sets the step of the reading if the times have to be moved.
  std::optional<double> find_step() {
    const std::optional<double> regular = regular_step(rows_.axis);
    const std::int64_t cells = std::ssize(rows_.axis.times) * column_.series;
    // Times with jitter fit a grid of one second too, but each series leaves it nearly empty.
    const auto polled = regular && 2 * column_.samples >= cells ? std::nullopt : step_of_polls();
    if (polled && *polled > 1.5 * regular.value_or(0)) {
      reading_.warnings.push_back(
          fmt::format("{}: the times are a little uneven, and are moved onto a grid of {} s; "
                      "--step sets another",
                      input_.name(), *polled));
      reading_.notes.suggest({"--step", fmt::format("{}s", *polled)});
      return reading_.step = polled;
    }
    if (!regular && rows_.axis.times.size() > 1) {
      reading_.warnings.push_back(fmt::format(
          "{}: the times are not evenly spaced, so each is a step of its own; --step puts them on "
          "a regular grid",
          input_.name()));
    }
    return regular;
  }

  /// Whole multiples of the step, unless the polls gather more than `share` of it away from them.
  [[nodiscard]] double origin_for(double step, double share) const {
    const double phase = notation_.is_clock() ? polling_phase(rows_.axis.times, step) : 0;
    return std::abs(phase) > share * step ? phase : 0;
  }

  void put_on_grid() {
    const std::vector<int> offsets = go_by_local_clock();
    reading_.step = column_.step;
    if (const std::optional<double> step = column_.step ? column_.step : find_step()) {
      constexpr std::int64_t most_added_rows = 10'000'000;
      const std::int64_t most_rows = std::ssize(column_.times) +
                                     std::min(most_added_rows, most_implied_cells / column_.series);
      auto grid =
          rows_on_grid(rows_, *step, origin_for(*step, column_.step ? 0.4 : 0.15), most_rows);
      if (!grid) {
        input_.reject(
            fmt::format("a step of {}{} would make more than {} rows; give a longer --step, or "
                        "look for a stray time",
                        *step, rows_.axis.is_clock ? " s" : "", most_rows));
      }
      rows_ = std::move(*grid);
    }
    if (!offsets.empty()) go_back_to_utc(offsets);
    reading_.naming.time_tolerance = reading_.step.value_or(0) / 2;
  }

  void label_rows() {
    std::vector<std::string>& labels = reading_.table.row_labels;
    labels.reserve(rows_.axis.times.size());
    Trail trail(input_);
    for (const double time : rows_.axis.times) {
      const TimeLabel label = label_of_row(std::ssize(labels));
      trail(label.text);
      const bool is_own = time == column_.times[rows_.sample_of_row[labels.size()]];
      labels.push_back(is_own ? label.joined() : notation_.format(time, label.joined()));
    }
  }

  /// Rows that keep their labels still get the times at which they were meant to be polled.
  void remove_jitter() {
    const auto step = regular_step(rows_.axis) ? std::nullopt : step_of_polls();
    if (!step) return;
    const double origin = origin_for(*step, 0.15);
    std::vector<double> meant;
    for (const double time : rows_.axis.times) {
      const double point = origin + std::round((time - origin) / *step) * *step;
      if (!meant.empty() && point <= meant.back()) return;
      meant.push_back(point);
    }
    rows_.axis.times = std::move(meant);
    reading_.naming.time_tolerance = *step / 2;
  }

  const Input& input_;
  const TimeColumn& column_;
  const TimeNotation& notation_;
  Reading& reading_;
  TimeRows rows_;
};

}  // namespace

std::vector<std::int64_t> arrange_rows(const Input& input, const TimeColumn& column,
                                       Reading& reading) {
  return RowArranger(input, column, reading).arrange();
}

std::string summer_time_remedy(const Reading& reading, std::int64_t row) {
  const auto& notation = reading.naming.time;
  const auto& axis = reading.table.time;
  if (!notation || !axis || !notation->is_local() || notation->zone() != nullptr ||
      !is_night_of_clock_changes(axis->times[row])) {
    return {};
  }
  return ". If summer time ended in that night, name the zone with --timezone";
}

}  // namespace gapless
