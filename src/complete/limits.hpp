// What a fill may be, and which holes may be filled at all.
#pragma once

#include <algorithm>
#include <limits>

#include "gapless/fill.hpp"
#include "survey/profile.hpp"
#include "survey/series.hpp"

namespace gapless {

constexpr double unlimited = std::numeric_limits<double>::infinity();

struct Bounds {
  double min = -unlimited;
  double max = unlimited;

  /// NaN stays NaN.
  [[nodiscard]] double clamp(double value) const { return std::min(std::max(value, min), max); }
};

struct Limits {
  Bounds bounds;
  bool min_is_inferred = false;  ///< It is 0 only because the data had no negative value.
  double max_gap = unlimited;    ///< In the units of the time axis, like `step`.
  double step = 0;

  [[nodiscard]] bool limits_gaps() const { return max_gap < unlimited; }
  [[nodiscard]] bool is_too_long(const Gap& gap, const std::vector<double>& times) const;
};

Limits limits_of(const FillOptions& options, const Table& table, const Profile& profile);

}  // namespace gapless
