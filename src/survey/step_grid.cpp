#include "survey/step_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "survey/series.hpp"
#include "table/time_grid.hpp"

namespace gapless {
namespace {

constexpr std::int64_t most_steps_per_row = 12;
// A gap of this many steps keeps its two sides apart about as well as a longer one.
constexpr double shortest_cut_gap = 32;

/// The median distance, refined over the whole table so that jitter does not add up to a drift.
double jittered_step(const TimeAxis& axis) {
  const double rough = usual_step(axis);
  double time = 0;
  double steps = 0;
  for (std::size_t row = 1; row < axis.times.size(); ++row) {
    const double distance = axis.times[row] - axis.times[row - 1];
    if (distance > 8 * rough) continue;
    time += distance;
    steps += std::round(distance / rough);
  }
  return time / steps;
}

/// Whether most distances between rows are nearly whole steps, as they are not between events.
bool keeps_time(const TimeAxis& axis, double step) {
  std::size_t astray = 0;
  for (std::size_t row = 1; row < axis.times.size(); ++row) {
    astray += std::abs(std::remainder(axis.times[row] - axis.times[row - 1], step)) > 0.3 * step;
  }
  return 5 * astray < axis.times.size();
}

/// Gaps longer than `longest` are cut.
StepGrid with_cut_gaps(const Ticks& ticks, double period, double longest) {
  const double kept = std::max(shortest_cut_gap, period);
  StepGrid grid{.step_of_row = {0}};
  for (std::int64_t row = 1; row < std::ssize(ticks.of_row); ++row) {
    double gap = ticks.of_row[row] - ticks.of_row[row - 1];
    if (gap > std::max(longest, kept)) {
      gap = kept + std::fmod(gap - kept, period);
    } else {
      grid.anchor_row = row;
    }
    grid.step_of_row.push_back(grid.step_of_row.back() + std::max(1LL, std::llround(gap)));
  }
  return grid;
}

}  // namespace

Ticks consecutive_ticks(std::int64_t rows) {
  Ticks ticks{.of_row = std::vector<double>(rows)};
  std::iota(ticks.of_row.begin(), ticks.of_row.end(), 0.0);
  return ticks;
}

std::optional<Ticks> ticks_on(const TimeAxis& axis, double origin, double step) {
  // Beyond this a double no longer counts in ones.
  constexpr double farthest = 1e15;
  Ticks ticks{.step = step, .origin = origin};
  std::size_t pushed = 0;
  for (const double time : axis.times) {
    double tick = std::clamp(std::round((time - origin) / step), -farthest, farthest);
    if (!ticks.of_row.empty() && tick <= ticks.of_row.back()) {
      tick = ticks.of_row.back() + 1;
      ++pushed;
    }
    ticks.of_row.push_back(tick);
  }
  if (pushed > 1 + axis.times.size() / 4) return std::nullopt;
  return ticks;
}

Ticks ticks_of(const TimeAxis& axis) {
  const std::int64_t rows = std::ssize(axis.times);
  if (rows < 2) return consecutive_ticks(rows);
  const std::optional<double> regular = regular_step(axis);
  const double step = regular ? *regular : jittered_step(axis);
  if (!keeps_time(axis, step)) return consecutive_ticks(rows);
  return ticks_on(axis, axis.times[rows / 2], step).value_or(consecutive_ticks(rows));
}

StepGrid lay_out(const Ticks& ticks, std::int64_t period) {
  const std::int64_t rows = std::ssize(ticks.of_row);
  const double unit = std::max<double>(1, period);
  // Only vast gaps are cut at first, since a cut loses the phase of longer cycles such as the week.
  StepGrid grid = with_cut_gaps(ticks, unit, static_cast<double>(rows));
  const std::int64_t most_steps = most_steps_per_row * rows + 4 * period;
  if (grid.steps() > most_steps) grid = with_cut_gaps(ticks, unit, 0);
  if (grid.steps() > most_steps) grid = with_cut_gaps(ticks, 1, 0);
  return grid;
}

}  // namespace gapless
