#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gapless::anomalies {

/// Samples of one series that are all too high or all too low.
struct Run {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t peak = 0;
  double score = 0;
};

/// `surprises` and `ticks` have one value for each sample. Without ticks no two are neighbours.
/// `memory` is the correlation of neighbouring surprises.
std::vector<Run> runs_of(std::span<const double> surprises, std::span<const double> ticks,
                         double memory);

}  // namespace gapless::anomalies
