// Splits the rows of a matrix into parts of similar rows, each to be completed on its own: section
// IV of Xie et al., "Accurate and Fast Recovery of Network Monitoring Data", IEEE/ACM ToN 2020.
#pragma once

#include <cstdint>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/fill.hpp"
#include "gapless/matrix.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// Deals the rows of a matrix into `count` groups.
struct RowGroups {
  int count = 0;
  std::vector<std::int32_t> of_row;  ///< From 0 to `count - 1`.

  /// The rows of each group, rising.
  [[nodiscard]] std::vector<std::vector<std::int64_t>> members() const;
  /// Throws unless just this many rows are each in a group.
  void require_rows(std::int64_t rows) const;
};

struct PartitionSettings {
  Partition method = Partition::hash;
  int parts = 8;
  int hashes = 1;  ///< For `hash` and `even`.
  /// The buckets or clusters before the merge; 0 means 30, or four for each part if that is more.
  int table_size = 0;
  /// Whether the columns are steps in time. Rows are compared with their holes filled: from the
  /// known cells on either side if so, and else with the means of the columns.
  bool has_time = true;
};

/// No part or bucket is empty, so there may be fewer than were asked for. Neighbours have
/// neighbouring numbers, and each part is a run of buckets.
struct Partitioned {
  RowGroups parts;
  RowGroups buckets;  ///< Before the merge. For `even` and `random` they are the parts.
  /// The filled rows, scaled to length 1, along each direction: one for each hash function, or
  /// those that were clustered on. Empty for `random`.
  DenseMatrix<float> projection;
};

/// Projects, hashes and merges on `device`; clusters on the context's CPU threads. A sparse matrix
/// is never made dense.
Partitioned partition_rows(const Context& context, Device& device, const Matrix& values,
                           const PartitionSettings& settings);

}  // namespace gapless
