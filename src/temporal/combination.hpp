#pragma once

#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "temporal/blend.hpp"
#include "temporal/fit.hpp"
#include "temporal/trees.hpp"

namespace gapless::temporal {

/// In a series' own unit.
struct Verdict {
  float estimate;
  float spread;
};

/// How the evidence for a hole becomes an estimate: a blend, corrected by trees.
struct Combination {
  static constexpr int feature_count = candidate_count + 10;

  Candidates used;
  Blend blend;
  std::vector<float> edges;  ///< Of the features' bins; empty if there are no trees.
  Forest corrections;
  Forest log_spreads;

  /// The spreads are only a first guess unless `wants_spreads`.
  [[nodiscard]] std::vector<Verdict> judge(std::span<const Evidence> holes,
                                           bool wants_spreads) const;
};

/// The candidates that are worth finding for `settings`.
Candidates candidates_for(const Settings& settings);

/// Also gives a verdict on each example, from trees that did not see its gap.
Combination learn_combination(const Context& context, const Settings& settings,
                              std::span<const Example> given, std::vector<Verdict>& verdicts);

}  // namespace gapless::temporal
