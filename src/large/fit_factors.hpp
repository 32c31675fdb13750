#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "complete/frame.hpp"
#include "large/facts.hpp"
#include "scale/fit_source.hpp"

namespace gapless {

// Beyond this many known cells the hidden ones would change nothing that a second fit is worth.
constexpr std::int64_t too_many_to_refit = 40'000'000;

/// The factors of all processes' rows, as the first has them. The others have none.
struct LargeFactors {
  /// Several threads may call it at once.
  std::function<DenseMatrix<double>(RowRange)> left;
  DenseMatrix<double> right;
  AlsOutcome outcome;
  int resumed_sweeps = 0;
};

struct FactorJob {
  const LargeJob& job;
  const Facts& facts;
  const Frame& frame;
  const Team& team;
  Precision precision;  ///< Not `automatic`.
  AlsSettings settings;
  std::span<const Cell> left_out;  ///< As `ScaledRows` takes them.
  std::int64_t host_bytes = 0;
  Checkpointing checkpoint;
  std::function<void(const Plan&)> on_plan;
};

/// The most memory that factors which were fitted in `host_bytes` keep once that is done.
std::int64_t kept_bytes(const LargeJob& job, int rank, std::int64_t host_bytes);

/// Collective: the plan from the table's shape alone. A rank that is still to be chosen is taken to
/// be the highest of 32, 16, ... that fits. Throws if not even the most frugal plan could fit.
Plan likely_plan(const LargeJob& job, const Team& team, std::int64_t host_bytes);

/// Likewise, for a fit on the host.
bool one_model_fits(const LargeJob& job);

/// Collective.
LargeFactors fit_factors(const FactorJob& work);

}  // namespace gapless
