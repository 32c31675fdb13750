#include "temporal/habits.hpp"

#include <algorithm>
#include <cmath>

#include "temporal/simple.hpp"

namespace gapless::temporal {
namespace {

void measure_habit(std::span<const float> series, Habit& habit) {
  std::vector<float> known;
  std::ranges::remove_copy_if(series, std::back_inserter(known), steps::is_hole);
  if (known.empty()) return;
  double sizes = 0;
  double misses = 0;
  for (std::size_t index = 0; index < known.size(); ++index) {
    const float before = known[index > 0 ? index - 1 : index];
    const float after = known[index + 1 < known.size() ? index + 1 : index];
    sizes += std::abs(known[index]);
    misses += std::abs(known[index] - (before + after) / 2);
  }
  const auto count = static_cast<double>(known.size());
  // One more cell of the usual kind speaks for a series of very few.
  const double doubt = known.size() < 10 ? 0.3 : 0;
  habit.mean_size = sizes > 0 ? static_cast<float>(sizes / count) : 1;
  habit.roughness = static_cast<float>(std::max(1e-5, (misses / habit.mean_size + doubt) / count));
  habit.zero_share = static_cast<float>(std::ranges::count(known, 0.0F) / count);
  habit.lowest = std::ranges::min(known);
  habit.highest = std::ranges::max(known);
  habit.median = median_of(known);
}

}  // namespace

void Habits::measure(int threads, const Panel& known, int period) {
  profiles = Panel(known.series, std::max(period, 1));
  parallel_for(threads, known.series,
               [&](std::int64_t series) { measure_series(series, known[series], period); });
}

void Habits::measure_series(std::int64_t series, std::span<const float> known, int period) {
  measure_habit(known, of_series[series]);
  std::ranges::copy(median_profile(known, std::max(period, 1), of_series[series].median),
                    profiles[series].begin());
}

void Habits::forget_hidden(int threads, const Panel& visible, int period) {
  const std::vector<Habit> before = of_series;
  measure(threads, visible, period);
  for (std::size_t series = 0; series < before.size(); ++series) {
    of_series[series].roughness = before[series].roughness;
  }
}

std::vector<float> Habits::weights() const {
  std::vector<float> weights(of_series.size());
  std::ranges::transform(of_series, weights.begin(), &Habit::weight);
  return weights;
}

}  // namespace gapless::temporal
