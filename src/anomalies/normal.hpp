// expected = centre + habit(place in the period) + spread * (loadings . scores(row)) + level(row)
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "complete/model_parts.hpp"
#include "core/cells.hpp"
#include "gapless/anomalies.hpp"

namespace gapless {
namespace anomalies {

inline std::int64_t place_in(std::int64_t period, double tick) {
  const std::int64_t place = static_cast<std::int64_t>(tick) % period;
  return place < 0 ? place + period : place;
}

struct SeriesNormal {
  double centre = hole<>;     ///< NaN if no value was known.
  double lowest = -HUGE_VAL;  ///< Of expected values: 0 if no value was negative.
  std::vector<double> habit;  ///< For each place in its own period, or empty.
  double spread = 0;          ///< Around the habit; 0 if the series mostly rests on it.
  double noise = 0;           ///< Around the expected values; 0 if it never left 0.
  double noise_growth = 0;  ///< At an expected value x, the noise is 1 + growth * x times as large.
  double noise_memory = 0;  ///< Its correlation from one sample to the next.
  double level_home = 0;    ///< Where the level mostly is,
  double level_reach = 0;   ///< how far from there it may go,
  double level_pace = 0;    ///< and how far from one sample to the next.
  double level_spread = 0;
  double last_level = 0;
  bool zero_is_outage = false;

  [[nodiscard]] bool exists() const { return !std::isnan(centre); }
  /// Such a value is judged, but says nothing of what is normal.
  [[nodiscard]] bool is_outage(double value) const { return zero_is_outage && value == 0; }
  [[nodiscard]] double usual_at(double tick) const {
    return habit.empty() ? centre : centre + habit[place_in(std::ssize(habit), tick)];
  }
};

/// The ways in which series move together, in units of their spreads.
struct Factors {
  DenseMatrix<float> loadings;  ///< A row for each series.
  std::vector<double> ridges;   ///< On each score of a row.
  std::vector<double> reaches;  ///< How large each score may be,
  std::vector<double> jolts;    ///< and how far from those around it.
  double kink = 0;              ///< Of Huber's loss.

  [[nodiscard]] int rank() const { return static_cast<int>(loadings.columns); }
};

}  // namespace anomalies

struct NormalModel::Parts {
  TimeKind time = TimeKind::none;
  double origin = 0;  ///< The time of tick 0.
  double step = 0;    ///< 0 if rows were irregular.
  double last_tick = 0;
  std::int64_t period = 0;
  std::vector<std::string> labels;
  std::vector<anomalies::SeriesNormal> series;
  anomalies::Factors factors;
  double odd_share = 0;  ///< Of cells that stand out.
  double threshold = 0;
};

}  // namespace gapless
