#pragma once

#include <cstdint>
#include <vector>

#include "temporal/fit.hpp"

namespace gapless {

/// The engine works in float32, on (value - offset) / scale.
struct SeriesUnit {
  double offset = 0;
  double scale = 1;

  [[nodiscard]] double restored(float value) const { return offset + scale * value; }
};

/// What a model keeps of the methods for time series.
struct TemporalPart {
  int period = 0;
  double step = 0;  ///< As in `Ticks`.
  // One time, and its place on the grid that was fitted.
  double anchor_time = 0;
  std::int64_t anchor_step = 0;
  std::vector<SeriesUnit> units;
  temporal::Learned learned;
};

}  // namespace gapless
