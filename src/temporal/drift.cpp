#include "temporal/drift.hpp"

#include <algorithm>
#include <cmath>

#include "temporal/simple.hpp"

namespace gapless::temporal {
namespace {

// Fewer cells cannot tell a new level from a burst.
constexpr std::size_t least_cells = 3;

/// Some known cells of a series, beside what its profile expects of them.
struct Stretch {
  Stretch(std::span<const float> series, std::span<const float> profile, std::int64_t first,
          std::int64_t end) {
    for (std::int64_t step = first; step < end; ++step) {
      if (std::isnan(series[step])) continue;
      expected.push_back(profile[step % profile.size()]);
      departures.push_back(series[step] - expected.back());
    }
  }

  void keep_last(std::size_t count) {
    const auto dropped =
        static_cast<std::int64_t>(departures.size() - std::min(count, departures.size()));
    expected.erase(expected.begin(), expected.begin() + dropped);
    departures.erase(departures.begin(), departures.begin() + dropped);
  }

  [[nodiscard]] float departure() const {
    std::vector<float> copy = departures;
    return copy.empty() ? 0 : median_of(copy);
  }

  /// The values over what was expected; 0 if nothing was.
  [[nodiscard]] double ratio() const {
    double values = 0;
    double sum = 0;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      values += expected[index] + departures[index];
      sum += expected[index];
    }
    return sum > 0 ? values / sum : 0;
  }

  std::vector<float> expected;
  std::vector<float> departures;
};

float mean_size(const std::vector<float>& values) {
  double sum = 0;
  for (const float value : values) sum += std::abs(value);
  return values.empty() ? 0 : static_cast<float>(sum / values.size());
}

/// Returns whether the series has moved.
bool follow_series(std::span<float> series, std::span<const float> profile, const Habit& habit,
                   NewSteps steps) {
  const Stretch now(series, profile, steps.first, steps.end);
  if (now.departures.size() < least_cells) return false;
  Stretch before(series, profile, 0, steps.first);
  const float usual = std::max(mean_size(before.departures), habit.roughness * habit.mean_size);
  const float tolerated = usual * (1 + 3 / std::sqrt(static_cast<float>(now.departures.size())));
  const float departure = now.departure();
  before.keep_last(now.departures.size());
  const float jump = departure - before.departure();
  if (std::abs(jump) <= tolerated) return std::abs(departure) > tolerated;

  // Amounts grow in proportion; what can be negative is shifted. A constant has no shape to keep.
  const bool is_amount = habit.lowest >= 0 && now.ratio() > 0 && before.ratio() > 0;
  const auto growth = static_cast<float>(is_amount ? now.ratio() / before.ratio() : 1);
  const float shift = habit.lowest == habit.highest ? hole<float> : is_amount ? 0 : jump;
  for (float& value : series.first(steps.first)) value = growth * value + shift;
  return true;
}

}  // namespace

std::vector<bool> follow_drift(int threads, int period, NewSteps steps, Panel& window,
                               Habits& habits) {
  std::vector<char> has_moved(window.series);
  parallel_for(threads, window.series, [&](std::int64_t series) {
    Habit& habit = habits.of_series[series];
    has_moved[series] =
        follow_series(window[series], habits.profiles[series], habit, steps) ? 1 : 0;
    if (has_moved[series] != 0) habits.measure_series(series, window[series], period);
    for (const float value : window[series]) {  // Comparisons pass over holes.
      habit.lowest = value < habit.lowest ? value : habit.lowest;
      habit.highest = value > habit.highest ? value : habit.highest;
    }
  });
  return {has_moved.begin(), has_moved.end()};
}

}  // namespace gapless::temporal
