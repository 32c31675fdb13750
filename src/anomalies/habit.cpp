#include "anomalies/habit.hpp"

#include <algorithm>

#include "anomalies/excursions.hpp"
#include "anomalies/normal.hpp"
#include "anomalies/statistics.hpp"

namespace gapless::anomalies {
namespace {

constexpr std::size_t fewest_visits = 3;

/// Values by their place in the period.
using Visits = std::vector<std::vector<double>>;

/// Those within `reach` of the place, or as much farther as it takes to have a few.
std::vector<double> pool_at(const Visits& visits, std::int64_t place, std::int64_t reach) {
  const std::int64_t period = std::ssize(visits);
  std::vector<double> pool = visits[place];
  for (std::int64_t away = 1; 2 * away < period; ++away) {
    if (away > reach && pool.size() >= fewest_visits) break;
    for (const std::int64_t other : {place + away, place + period - away}) {
      pool.insert(pool.end(), visits[other % period].begin(), visits[other % period].end());
    }
  }
  return pool;
}

/// What smoothing takes from a place time after time, such as a nightly job.
double lasting_detail(const Visits& details, std::int64_t place, std::int64_t reach) {
  if (details[place].size() < fewest_visits) return 0;
  std::vector<double> sizes = pool_at(details, place, 4 * reach);
  for (double& size : sizes) size = std::abs(size);
  const double far = 3 * median(std::move(sizes));
  const double own = median(details[place]);
  const auto agreeing = std::ranges::count_if(
      details[place], [&](double detail) { return (own > 0 ? detail : -detail) > far; });
  return 4 * agreeing >= 3 * std::ssize(details[place]) ? own : 0;
}

/// Short holes are bridged. Else they would decide whether working days outvote a weekend.
Visits visits_of(std::span<const std::int32_t> rows, std::span<const double> values,
                 std::span<const double> ticks, std::int64_t period, std::int64_t longest_bridge) {
  Visits visits(period);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const double tick = ticks[rows[at]];
    visits[place_in(period, tick)].push_back(values[at]);
    const auto gap = at > 0 ? static_cast<std::int64_t>(tick - ticks[rows[at - 1]]) : 0;
    for (std::int64_t back = 1; back < gap && gap <= longest_bridge; ++back) {
      visits[place_in(period, tick - static_cast<double>(back))].push_back(
          std::lerp(values[at], values[at - 1], static_cast<double>(back) / gap));
    }
  }
  return visits;
}

}  // namespace

double span_of(const Samples& samples, std::span<const double> ticks) {
  return ticks[samples.rows.back()] - ticks[samples.rows.front()] + 1;
}

std::vector<double> trend_of(std::span<const double> values, std::int64_t period, double span) {
  const auto per_period =
      static_cast<std::int64_t>(static_cast<double>(period) * std::ssize(values) / span);
  return running_median(values, std::max<std::int64_t>(per_period, 5) + 1);
}

std::vector<double> habit_of(const Samples& samples, std::span<const double> ticks,
                             std::int64_t period, std::int64_t cycle) {
  const double span = span_of(samples, ticks);
  if (period < 2 || span < 2.5 * static_cast<double>(period) || samples.size() < period) return {};
  // Left in, a trend would turn the habit into a sawtooth.
  const std::vector<double> trend = trend_of(samples.values, period, span);
  std::vector<double> rest = samples.values;
  std::ranges::transform(rest, trend, rest.begin(), std::minus());

  const bool is_thin = cycle >= 20 && samples.size() < 10 * period;
  const std::int64_t reach =
      samples.size() > 64 * period ? 0 : std::clamp<std::int64_t>(cycle / 96, is_thin ? 1 : 0, 15);
  const std::vector<double> smooth = reach > 0 ? running_median(rest, 2 * reach + 1) : rest;
  Visits visits = visits_of(samples.rows, smooth, ticks, period, 8 * reach);
  // After a shift the swing is of another size too, so only one side of it counts, if that will do.
  if (const Excursions away = excursions_of(trend, usual_spread(rest) / 6); away.any()) {
    Visits steady =
        visits_of(away.at_home(samples.rows), away.at_home(smooth), ticks, period, 8 * reach);
    for (std::int64_t place = 0; place < period; ++place) {
      if (steady[place].size() >= fewest_visits) visits[place] = std::move(steady[place]);
    }
  }
  std::vector<double> habit(period);
  for (std::int64_t place = 0; place < period; ++place)
    habit[place] = median(pool_at(visits, place, 0));
  if (reach == 0) return habit;

  std::ranges::transform(rest, smooth, rest.begin(), std::minus());
  const Visits details = visits_of(samples.rows, rest, ticks, period, 0);
  for (std::int64_t place = 0; place < period; ++place)
    habit[place] += lasting_detail(details, place, reach);
  return habit;
}

}  // namespace gapless::anomalies
