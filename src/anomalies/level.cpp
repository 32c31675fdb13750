#include "anomalies/level.hpp"

#include <algorithm>
#include <numeric>

#include "anomalies/statistics.hpp"

namespace gapless::anomalies {

void learn_level_limits(std::vector<double> medians, double noise, SeriesNormal& normal) {
  for (double& median : medians) median -= normal.level_home;
  normal.level_reach = 1.5 * usual_peak(medians) + 2 * noise;
  std::adjacent_difference(medians.begin(), medians.end(), medians.begin());
  medians[0] = 0;
  normal.level_pace = 1.5 * usual_peak(medians) + noise / 8;
}

std::vector<double> held_level(std::vector<double> medians, const SeriesNormal& normal) {
  double before = 0;
  for (std::size_t at = 0; at < medians.size(); ++at) {
    const double wanted = reined(medians[at] - normal.level_home, normal.level_reach);
    if (at == 0) before = wanted;
    // The way home is free, or the end of an event would be another event.
    before = std::clamp(wanted, std::min(before - normal.level_pace, 0.0),
                        std::max(before + normal.level_pace, 0.0));
    medians[at] = normal.level_home + before;
  }
  return medians;
}

}  // namespace gapless::anomalies
