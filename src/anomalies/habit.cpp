#include "anomalies/habit.hpp"

#include <algorithm>

#include "anomalies/statistics.hpp"

namespace gapless::anomalies {
namespace {

constexpr std::size_t fewest_visits = 3;

using Visits = std::vector<std::vector<double>>;

/// Neighbouring places are pooled, which keeps the noise out. A place that differs from them time
/// after time, such as that of a nightly job, stands alone.
double habit_at(const Visits& visits, std::int64_t place, std::int64_t reach) {
  const std::int64_t period = std::ssize(visits);
  std::vector<double> pool = visits[place];
  for (std::int64_t away = 1; 2 * away < period; ++away) {
    if (away > reach && pool.size() >= fewest_visits) break;
    for (const std::int64_t other : {place + away, place + period - away}) {
      pool.insert(pool.end(), visits[other % period].begin(), visits[other % period].end());
    }
  }
  const double pooled = median(pool);
  if (visits[place].size() < fewest_visits) return pooled;
  for (double& value : pool) value = std::abs(value - pooled);
  const double far = 4 * median(std::move(pool));
  const double own = median(visits[place]);
  const auto agreeing = std::ranges::count_if(visits[place], [&](double value) {
    return (own > pooled ? value - pooled : pooled - value) > far;
  });
  return 4 * agreeing >= 3 * std::ssize(visits[place]) ? own : pooled;
}

std::vector<double> habit_of(const Samples& samples, std::span<const double> ticks,
                             std::int64_t period) {
  const double span = ticks[samples.rows.back()] - ticks[samples.rows.front()] + 1;
  const auto length = static_cast<double>(period);
  if (period < 2 || span < 2.5 * length || samples.size() < period) return {};
  // Left in, a trend would turn the habit into a sawtooth.
  const auto per_period = static_cast<std::int64_t>(length * samples.size() / span);
  const std::vector<double> trend =
      running_median(samples.values, std::max<std::int64_t>(per_period, 5) + 1);
  Visits visits(period);
  for (std::int64_t at = 0; at < samples.size(); ++at) {
    visits[place_in(period, ticks[samples.rows[at]])].push_back(samples.values[at] - trend[at]);
  }
  const bool is_thin = period >= 20 && samples.size() < 10 * period;
  const std::int64_t reach = std::clamp<std::int64_t>(period / 96, is_thin ? 1 : 0, 15);
  std::vector<double> habit(period);
  for (std::int64_t place = 0; place < period; ++place)
    habit[place] = habit_at(visits, place, reach);
  return habit;
}

}  // namespace

SeriesNormal learn_habit(const Samples& samples, std::span<const double> ticks,
                         std::int64_t period) {
  if (samples.size() == 0) return {};
  SeriesNormal normal{.centre = 0, .habit = habit_of(samples, ticks, period)};
  if (std::ranges::min(samples.values) >= 0) normal.lowest = 0;
  std::vector<double> rest(samples.size());
  for (std::int64_t at = 0; at < samples.size(); ++at) {
    rest[at] = samples.values[at] - normal.usual_at(ticks[samples.rows[at]]);
  }
  normal.centre = median(rest);
  for (double& value : rest) value -= normal.centre;
  if (!is_mostly_zero(rest)) normal.spread = usual_spread(rest);
  return normal;
}

}  // namespace gapless::anomalies
