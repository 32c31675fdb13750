#include "temporal/simple.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/cells.hpp"
#include "core/order_statistics.hpp"

namespace gapless::temporal {

void interpolate(std::span<float> series, float otherwise) {
  std::int64_t last = -1;
  for (std::int64_t step = 0; step < std::ssize(series); ++step) {
    if (std::isnan(series[step])) continue;
    const float from = series[last < 0 ? step : last];
    for (std::int64_t gap = last + 1; gap < step; ++gap) {
      series[gap] = from + (series[step] - from) * static_cast<float>(gap - last) /
                               static_cast<float>(step - last);
    }
    last = step;
  }
  std::fill(series.begin() + last + 1, series.end(), last < 0 ? otherwise : series[last]);
}

void interpolate_about(std::span<float> series, std::span<const float> profile) {
  const auto add_profile = [&](float sign) {
    for (std::size_t step = 0, slot = 0; step < series.size(); ++step) {
      series[step] += sign * profile[slot];
      if (++slot == profile.size()) slot = 0;
    }
  };
  add_profile(-1);
  interpolate(series, 0);
  add_profile(1);
}

std::vector<float> median_profile(std::span<const float> series, int period, float otherwise) {
  std::vector<float> profile(period);
  std::vector<float> known;
  for (int slot = 0; slot < period; ++slot) {
    known.clear();
    for (std::size_t step = slot; step < series.size(); step += period) {
      if (!std::isnan(series[step])) known.push_back(series[step]);
    }
    profile[slot] = known.empty() ? hole<float> : median_of(known);
  }
  interpolate(profile, otherwise);
  return profile;
}

std::vector<float> smooth_profile(std::span<const float> series, int period) {
  std::vector<float> sums(period);
  std::vector<float> counts(period, 0.5F);
  for (std::size_t step = 0, slot = 0; step < series.size(); ++step) {
    const bool is_known = !std::isnan(series[step]);
    sums[slot] += is_known ? series[step] : 0;
    counts[slot] += is_known ? 1 : 0;
    if (++slot == sums.size()) slot = 0;
  }
  const int reach = period < 12 ? 0 : std::max(1, period / 32);
  std::vector<float> profile(period);
  const auto mean_at = [&](int slot) {
    return sums[(slot + period) % period] / counts[(slot + period) % period];
  };
  double window = 0;
  for (int slot = -reach; slot < reach; ++slot) window += mean_at(slot);
  for (int slot = 0; slot < period; ++slot) {
    window += mean_at(slot + reach);
    profile[slot] = static_cast<float>(window / (2 * reach + 1));
    window -= mean_at(slot - reach);
  }
  return profile;
}

float median_of(std::span<float> values) {
  const float upper = upper_median(values);
  if (values.size() % 2 == 1) return upper;
  return (upper + std::ranges::max(values.first(values.size() / 2))) / 2;
}

}  // namespace gapless::temporal
