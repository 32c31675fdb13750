// Mask, send, complete, unmask.
#pragma once

#include <optional>
#include <span>

#include "complete/job.hpp"
#include "gapless/remote_fill.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless::service {

/// Some cells; nothing stands for the whole table.
using Listed = std::optional<std::span<const Cell>>;

struct Returned {
  /// In the table's units, with a hole wherever the server had nothing to go on. Sparse if cells
  /// were listed.
  Matrix estimates;
  FillSummary summary;  ///< The server's method, settings and device, and some warnings.
};

/// The server never sees the `hidden` cells. `wanted` is for a sparse table alone; both are in the
/// order of `precedes`.
Returned round_trip(const RemoteFill& where, const FillOptions& options, const Job& job,
                    const PlausibleRanges& ranges, std::span<const Cell> hidden, Listed wanted);

}  // namespace gapless::service
