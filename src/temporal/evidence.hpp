#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "temporal/habits.hpp"
#include "temporal/panel.hpp"

namespace gapless::temporal {

/// Estimates of a hole. Those that come from a model of the whole group are first.
enum Candidate : std::uint8_t {
  gaussian_half,
  gaussian_one,
  gaussian_quarter,
  tensor_one,
  tensor_half,
  line,
  seasonal_line,
  seasonal_median,
  lower_neighbour,
  higher_neighbour,
  nearest_neighbour,
  local_median,
  local_lowest,
  local_highest,
  series_median,
  candidate_count,
};

constexpr int model_count = line;

constexpr bool is_gaussian(int model) {
  return model < tensor_one;
}

constexpr Power power_of(int model) {
  return model == gaussian_quarter                        ? Power::quarter
         : model == gaussian_half || model == tensor_half ? Power::half
                                                          : Power::one;
}

/// Each model's estimates of a group; empty for a model that is not in use.
using ModelEstimates = std::array<Panel, model_count>;

/// All that is known of one hole, in its series' unit.
struct Evidence {
  static constexpr float never = 1e6F;  ///< The distance to a known cell where there is none.

  std::array<float, candidate_count> candidates;
  const Habit* habit;
  std::int64_t step;
  std::int64_t gap_start;
  float nearer;   ///< Steps to the known cell on one side,
  float farther;  ///< and on the other.
  float phase;
  float company;  ///< The share of the group's series that are known at this step.
  float stir;     ///< How far those are from their own lines, against how far they usually are.
};

/// Gathers the evidence for a group's holes.
class Witness {
 public:
  /// The first step of `known` is the first slot of a period.
  Witness(int threads, const Panel& known, const Habits& habits, const ModelEstimates& models);

  /// For each hole of a series, in order.
  [[nodiscard]] std::vector<Evidence> of_series(std::int64_t series) const;

 private:
  const Panel& known_;
  const Habits& habits_;
  const ModelEstimates& models_;
  std::vector<float> company_;
  std::vector<float> stir_;
};

}  // namespace gapless::temporal
