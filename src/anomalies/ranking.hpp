#pragma once

#include <span>

#include "anomalies/normal.hpp"

namespace gapless::anomalies {

/// A cell whose surprise is larger than this stands out.
constexpr double odd_surprise = 3;

/// Rows in which most cells stand out are left out, or a long outage would make itself usual.
double usual_odd_share(std::span<const std::int32_t> known, std::span<const std::int32_t> odd);

struct RowCounts {
  std::span<const std::int32_t> known;
  std::span<const std::int32_t> odd;
  double usual_share;  ///< Of cells that stand out.
};

/// Where far more series than usual stand out at once, their events become one. Sorts all by
/// falling score.
std::vector<Event> ranked(std::vector<Event> events, const RowCounts& counts, bool has_time);

}  // namespace gapless::anomalies
