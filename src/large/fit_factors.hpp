#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "complete/frame.hpp"
#include "large/facts.hpp"
#include "scale/fit_source.hpp"

namespace gapless {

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

/// The most memory that the factors of `work` keep once it is done.
std::int64_t kept_bytes(const FactorJob& work);

/// Collective. Throws if not even the most frugal plan could fit a table of this size.
void check_room(const LargeJob& job, const Team& team, Precision precision,
                std::int64_t host_bytes);

/// Collective.
LargeFactors fit_factors(const FactorJob& work);

}  // namespace gapless
