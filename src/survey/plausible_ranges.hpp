#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/table.hpp"
#include "survey/profile.hpp"

namespace gapless {

/// What each series could hold at all: far more than it ever usually does.
struct PlausibleRanges {
  std::vector<double> centres;
  /// The greatest plausible distance from the centre; NaN for a series that cannot tell.
  std::vector<double> reaches;
  /// The greatest distance in an earlier table; NaN if that had too few values. Empty without one.
  std::vector<double> records;

  [[nodiscard]] double distance(std::int64_t column, double value) const {
    return std::abs(value - centres[column]);
  }
  [[nodiscard]] bool excludes(std::int64_t column, double value) const {
    return distance(column, value) > reaches[column];
  }
  [[nodiscard]] bool excludes_any(std::int64_t column, const Moments& values) const {
    return values.count() > 0 && (excludes(column, values.min()) || excludes(column, values.max()));
  }
};

/// From a sample of the rows.
PlausibleRanges plausible_ranges(const Context& context, const Table& table,
                                 const Profile& profile);

}  // namespace gapless
