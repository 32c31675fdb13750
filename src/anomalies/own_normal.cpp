#include "anomalies/own_normal.hpp"

#include <algorithm>

#include "anomalies/habit.hpp"
#include "anomalies/statistics.hpp"

namespace gapless::anomalies {
namespace {

std::vector<double> rest_of(const SeriesNormal& normal, const Samples& samples,
                            std::span<const double> ticks) {
  std::vector<double> rest = samples.values;
  for (std::int64_t at = 0; at < samples.size(); ++at)
    rest[at] -= normal.usual_at(ticks[samples.rows[at]]);
  return rest;
}

SeriesNormal normal_around(std::vector<double> habit, const Samples& samples,
                           std::span<const double> ticks) {
  SeriesNormal normal{.centre = 0, .habit = std::move(habit)};
  std::vector<double> rest = rest_of(normal, samples, ticks);
  normal.centre = median(rest);
  for (double& value : rest) value -= normal.centre;
  if (!is_mostly_zero(rest)) normal.spread = usual_spread(rest);
  return normal;
}

SeriesNormal best_normal(const Samples& samples, std::span<const double> ticks, Timing timing) {
  SeriesNormal normal =
      normal_around(habit_of(samples, ticks, timing.period, timing.period), samples, ticks);
  if (!timing.is_day) return normal;
  const std::int64_t week = 7 * timing.period;
  std::vector<double> habit = habit_of(samples, ticks, week, timing.period);
  if (habit.empty()) return normal;
  SeriesNormal weekly = normal_around(std::move(habit), samples, ticks);
  const double span = span_of(samples, ticks);
  const auto misfit = [&](const SeriesNormal& of) {
    std::vector<double> misses = rest_of(of, samples, ticks);
    std::ranges::transform(misses, trend_of(misses, week, span), misses.begin(), std::minus());
    return usual_spread(misses);
  };
  // A habit from few weeks fits those better than the next, by about this much.
  const double flattery = std::sqrt((span + week) / (span - week));
  return 1.05 * flattery * misfit(weekly) < misfit(normal) ? weekly : normal;
}

/// Whether the series is above 0 for a good part of the table, and seldom falls to 0.
bool runs_above_zero(std::span<const double> values) {
  std::int64_t above = 0;
  std::int64_t falls = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    above += values[at] > 0 ? 1 : 0;
    falls += at > 0 && values[at] == 0 && values[at - 1] > 0 ? 1 : 0;
  }
  return falls < time_and_again && above >= std::max<std::int64_t>(60, std::ssize(values) / 5);
}

}  // namespace

SeriesNormal own_normal(const Samples& samples, std::span<const double> ticks, Timing timing) {
  if (samples.size() == 0) return {};
  const double least = std::ranges::min(samples.values);
  const bool zero_is_outage = timing.has_time && least >= 0 && runs_above_zero(samples.values);
  SeriesNormal normal = zero_is_outage && least == 0
                            ? best_normal(without_zeros(samples), ticks, timing)
                            : best_normal(samples, ticks, timing);
  if (least >= 0) normal.lowest = 0;
  normal.zero_is_outage = zero_is_outage;
  return normal;
}

}  // namespace gapless::anomalies
