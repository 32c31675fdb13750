// One low-rank model of a whole large table, with the scaling and the objective of a small one.
#pragma once

#include <functional>
#include <memory>

#include "large/factor_fills.hpp"
#include "large/large_job.hpp"

namespace gapless {

/// The work that visits every cell. All else is done on samples.
struct Passes {
  const Team& team;
  std::function<Facts(const PlausibleRanges&)> survey;
  std::function<LargeFactors(const FactorJob&)> fit;
};

/// Only the first process has more than a summary. Its counts are those of filling all holes.
struct OneModel {
  FillSummary summary;
  Model model{nullptr};
  std::unique_ptr<FactorFills> fills;
};

/// Collective. The fills refer to `job`.
OneModel fit_one_model(const LargeJob& job, const Passes& passes);

/// With passes that stream the table.
LargeFill fill_by_one_model(const LargeJob& job);

}  // namespace gapless
