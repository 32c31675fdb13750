#include "anomalies/noise.hpp"

#include <algorithm>
#include <numeric>

#include "anomalies/level.hpp"
#include "anomalies/statistics.hpp"

namespace gapless::anomalies {
namespace {

/// For misses that are mostly zero, whose spread would make an event of every burst.
double noise_of_bursts(const std::vector<double>& misses) {
  std::vector<double> peaks;
  for (std::size_t at = 0; at < misses.size(); ++at) {
    if (misses[at] == 0) continue;
    if (at == 0 || misses[at - 1] == 0) peaks.push_back(0);
    peaks.back() = std::max(peaks.back(), std::abs(misses[at]));
  }
  if (peaks.empty()) return 0;
  std::ranges::sort(peaks);
  const double commonness = std::min(static_cast<double>(peaks.size()) / lone_blip, 1.0);
  return std::max(usual_peak(misses), commonness * peaks[(peaks.size() - 1) * 9 / 10]);
}

/// Counts and rates are noisier where they are high. Fits a line to the sizes of the misses, of
/// which at least a fifth stays at 0.
double growth_of(const std::vector<double>& misses, const std::vector<double>& expected) {
  const auto count = static_cast<double>(misses.size());
  const double mean = std::accumulate(expected.begin(), expected.end(), 0.0) / count;
  const double cap = usual_peak(misses);
  if (count < level_window || mean <= 0 || cap == 0) return 0;
  double sizes = 0;
  double products = 0;
  double squares = 1;  // A ridge, for series that hardly vary.
  for (std::size_t at = 0; at < misses.size(); ++at) {
    const double size = std::min(std::abs(misses[at]) / cap, 1.0);
    const double height = expected[at] / mean - 1;
    sizes += size;
    products += size * height;
    squares += height * height;
  }
  const double share = std::clamp(products / squares / (sizes / count), 0.0, 0.8);
  return share / (1 - share) / mean;
}

double noise_of(const std::vector<double>& misses, const SeriesNormal& normal) {
  if (normal.spread == 0) {
    // A series that holds a value other than 0 has a size to measure its changes by.
    const double size = std::abs(normal.centre);
    const double bursts = noise_of_bursts(misses);
    return std::max(usual_peak(misses) == 0 && size > 0 ? std::min(bursts, size / 20) : bursts,
                    size / 100);
  }
  if (is_mostly_zero(misses)) return std::max(noise_of_bursts(misses), normal.spread / 20);
  return std::max(usual_spread(misses), normal.spread / 200);
}

/// Events would pass for memory, so no miss counts as more than two noises.
double memory_of(const std::vector<double>& misses, double noise) {
  double products = 0;
  double squares = 0;
  double before = 0;
  for (const double miss : misses) {
    const double size = std::clamp(miss / noise, -2.0, 2.0);
    products += size * before;
    squares += size * size;
    before = size;
  }
  return products > 0 ? products / squares : 0;
}

}  // namespace

double learn_noise(std::vector<double> misses, const std::vector<double>& values, bool has_level,
                   SeriesNormal& normal) {
  const double overall = noise_of(misses, normal);
  normal.noise = overall;
  if (!has_level || overall == 0) return overall;
  if (normal.lowest == 0 && overall <= usual_spread(misses)) {
    std::vector<double> expected(misses.size());
    for (std::size_t at = 0; at < misses.size(); ++at)
      expected[at] = std::max(values[at] - misses[at], 0.0);
    normal.noise_growth = growth_of(misses, expected);
    for (std::size_t at = 0; at < misses.size(); ++at)
      misses[at] /= 1 + normal.noise_growth * expected[at];
    normal.noise = std::max(usual_spread(misses), overall / 8);
  }
  normal.noise_memory = memory_of(misses, normal.noise);
  return overall;
}

}  // namespace gapless::anomalies
