#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "temporal/panel.hpp"

namespace gapless::temporal {

/// What one series is like, in its own unit.
struct Habit {
  static constexpr int size = 8;  ///< In floats, as it is stored.

  float unit = 1;    ///< A power of two near its mean size, which its values are divided by.
  float weight = 1;  ///< Takes them to a scale that all series share, with a floor for small ones.
  float mean_size = 1;
  float median = 0;
  float lowest = 0;
  float highest = 0;
  float roughness = 1;  ///< The error of a line between neighbours, relative to `size_near`.
  float zero_share = 0;

  /// How large errors are around `value`. They grow with it, unless the series changes sign.
  [[nodiscard]] float size_near(float value) const {
    return lowest < 0 && highest > 0 ? mean_size : std::abs(value) + 0.05F * mean_size;
  }

  /// Keeps an estimate near the values that the series has had.
  [[nodiscard]] float within_reason(float estimate) const {
    const float range = highest - lowest;
    return std::clamp(estimate, lowest >= 0 ? std::max(0.0F, lowest - range) : lowest - range,
                      highest + range);
  }
};

/// The habits of a group's series, and the median of each slot of their period.
struct Habits {
  std::vector<Habit> of_series;
  Panel profiles;

  /// Keeps units and weights, and measures the rest on `known`.
  void measure(int threads, const Panel& known, int period);
  void measure_series(std::int64_t series, std::span<const float> known, int period);
  /// Measures again on fewer cells, all but the roughness. That grows as cells are hidden, and
  /// errors must be counted in the same size in the trial and after it.
  void forget_hidden(int threads, const Panel& visible, int period);
  [[nodiscard]] std::vector<float> weights() const;
};

}  // namespace gapless::temporal
