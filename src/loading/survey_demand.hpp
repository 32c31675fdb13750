#pragma once

#include <cstdint>

#include "gapless/loads.hpp"
#include "loading/joined_demand.hpp"

namespace gapless {

/// What can be said of a demand before any path is known.
struct DemandSurvey {
  Accounts accounts;  ///< Nothing is assigned or unreachable yet.
  std::int64_t holes = 0;
};

/// Throws, naming the pair and the step, at a value that is negative or infinite.
DemandSurvey survey_demand(const JoinedDemand& joined, int threads);

}  // namespace gapless
