#pragma once

#include <optional>
#include <string>
#include <vector>

#include "complete/als_part.hpp"
#include "complete/calibration.hpp"
#include "complete/limits.hpp"
#include "complete/spread_model.hpp"
#include "complete/temporal_part.hpp"
#include "gapless/fill.hpp"
#include "survey/plausible_ranges.hpp"
#include "survey/series.hpp"

namespace gapless {

enum class TimeKind { none, steps, clock };

inline TimeKind time_kind_of(const Table& table) {
  if (!table.time) return TimeKind::none;
  return table.time->is_clock ? TimeKind::clock : TimeKind::steps;
}

/// What all methods share, and then one optional part for each method that needs more.
struct Model::Parts {
  Method method = Method::interpolate;
  std::vector<std::string> column_labels;
  std::vector<double> column_means;  ///< One per column, labelled or not; NaN for an empty one.
  TimeKind time = TimeKind::none;
  std::vector<Sample> last_samples;  ///< One per column, where there is time.
  PlausibleRanges ranges;
  Limits limits;
  std::optional<Holdout> holdout;
  Calibration calibration;

  std::optional<AlsPart> als;
  std::optional<TemporalPart> temporal;
  std::optional<SpreadModel> spreads;  ///< The methods for time series have their own.
};

}  // namespace gapless
