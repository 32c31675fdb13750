#include "table/time_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "table/time_notation.hpp"

namespace gapless {
namespace {

using Times = std::span<const double>;

/// How far from a grid point, in steps, a time still counts as being on it.
constexpr double grid_tolerance = 1e-3;

std::vector<double> sorted_gaps(Times times) {
  std::vector<double> gaps;
  for (std::size_t row = 1; row < times.size(); ++row) gaps.push_back(times[row] - times[row - 1]);
  std::sort(gaps.begin(), gaps.end());
  return gaps;
}

double lower_median(const std::vector<double>& sorted) {
  return sorted[(sorted.size() - 1) / 2];
}

/// The stretches of time between vast gaps.
std::vector<Times> stretches(const TimeAxis& axis, double step) {
  std::vector<std::int64_t> ends = rows_after_vast_gaps(axis, step);
  ends.push_back(std::ssize(axis.times));
  std::vector<Times> parts;
  std::int64_t begin = 0;
  for (const std::int64_t end : ends) {
    parts.push_back(Times(axis.times).subspan(begin, end - begin));
    begin = end;
  }
  return parts;
}

bool is_on_grid(Times times, double step) {
  return std::all_of(times.begin(), times.end(), [&](double time) {
    const double steps = (time - times.front()) / step;
    return std::abs(steps - std::rint(steps)) <= grid_tolerance;
  });
}

}  // namespace

TimeRows rows_for_times(Times times, bool is_clock) {
  std::vector<std::int64_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::is_sorted(times.begin(), times.end())) {
    std::stable_sort(order.begin(), order.end(),
                     [&](std::int64_t a, std::int64_t b) { return times[a] < times[b]; });
  }
  TimeRows rows{.axis = {.is_clock = is_clock}};
  rows.row_of_sample.resize(times.size());
  for (const std::int64_t sample : order) {
    if (rows.axis.times.empty() || times[sample] != rows.axis.times.back()) {
      rows.axis.times.push_back(times[sample]);
      rows.sample_of_row.push_back(sample);
    }
    rows.row_of_sample[sample] = std::ssize(rows.axis.times) - 1;
  }
  return rows;
}

std::vector<std::int64_t> rows_after_vast_gaps(const TimeAxis& axis, double step) {
  const std::vector<double>& times = axis.times;
  if (times.size() < 3) return {};
  constexpr double fewest_steps = 1000;
  const double steps = std::max(fewest_steps, 2.0 * times.size());
  const double vast = steps * std::max(step, lower_median(sorted_gaps(times)));
  std::vector<std::int64_t> rows;
  for (std::int64_t row = 1; row < std::ssize(times); ++row) {
    if (times[row] - times[row - 1] > vast) rows.push_back(row);
  }
  return rows;
}

std::optional<double> regular_step(const TimeAxis& axis) {
  if (axis.times.size() < 2) return std::nullopt;
  // Any times in whole seconds fit a grid of one second, but they leave it nearly empty.
  constexpr double most_rows_per_time = 10;
  const std::vector<double> gaps = sorted_gaps(axis.times);
  const std::vector<Times> parts = stretches(axis, 0);
  for (const double gap : {lower_median(gaps), gaps.front()}) {
    const double step = axis.is_clock ? std::rint(gap * 1e6) / 1e6 : round_to_digits(gap, 9);
    bool fits = step > 0;
    double rows = 0;
    for (const Times part : parts) {
      fits = fits && is_on_grid(part, step);
      if (fits) rows += (part.back() - part.front()) / step;
    }
    if (fits && (step == lower_median(gaps) || rows <= most_rows_per_time * axis.times.size())) {
      return step;
    }
  }
  return std::nullopt;
}

std::optional<TimeRows> rows_on_grid(const TimeRows& given, double step, double phase,
                                     std::int64_t most_rows) {
  TimeRows grid{.axis = {.is_clock = given.axis.is_clock}};
  std::vector<double>& times = grid.axis.times;
  std::vector<std::int64_t> grid_row_of;
  for (const Times part : stretches(given.axis, step)) {
    if (times.size() + (part.back() - part.front()) / step > most_rows) return std::nullopt;
    const bool regular = part.size() > 1 && is_on_grid(part, step);
    const double origin = regular ? part.front() : phase;
    const auto nearest = [&](double time) { return std::floor((time - origin) / step + 0.5); };
    const double first = nearest(part.front());
    std::int64_t steps = 0;
    for (const double time : part) {
      const std::int64_t sample = given.sample_of_row[grid_row_of.size()];
      for (const double last = nearest(time) - first; steps <= last; ++steps) {
        const double point = origin + (first + steps) * step;
        if (!times.empty() && point <= times.back()) continue;
        const bool is_sampled = steps == last || times.empty();
        // A poll that happens to be nearly on time must not give its row a label of its own.
        const bool is_on_point = regular || std::abs(point - time) <= 1e-7 * step;
        times.push_back(is_sampled && is_on_point ? time : point);
        grid.sample_of_row.push_back(is_sampled ? sample : grid.sample_of_row.back());
      }
      grid_row_of.push_back(std::ssize(times) - 1);
    }
  }
  for (const std::int64_t row : given.row_of_sample) grid.row_of_sample.push_back(grid_row_of[row]);
  return grid;
}

}  // namespace gapless
