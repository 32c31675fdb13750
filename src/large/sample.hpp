// Parts of a large table that are small enough for `fill_resident`, and stand for the whole.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "large/facts.hpp"
#include "large/large_job.hpp"
#include "scale/fit_source.hpp"

namespace gapless {

/// Whole rows, in runs from all over the table. With a time axis, the last run ends the table.
struct RowSample {
  Table table;
  std::vector<std::int64_t> rows;  ///< Of the large table, rising.
};

RowSample sample_rows(const LargeJob& job, std::int64_t values);

/// Some columns of some rows, without time or labels. `left_out` is in the order of `precedes`.
Table sample_block(const LargeJob& job, std::span<const Cell> left_out, double row_share,
                   double column_share);

/// Without what a sample has no use for, or cannot obey.
FillOptions for_a_sample(FillOptions options);

struct SampledSettings {
  int rank = 0;
  double ridge = 0;
  std::int64_t known = 0;  ///< In the sample.
};

/// Collective: what the options leave open. The first process searches for it, unless it finds it
/// in the checkpoint; it goes into the memo of that.
SampledSettings settings_on_a_sample(const LargeJob& job, const Facts& facts,
                                     Checkpointing& checkpoint);

}  // namespace gapless
