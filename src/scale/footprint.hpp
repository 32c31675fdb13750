// Bounds on the memory that the parts of a fit take. They follow the allocations of `HalfStep`,
// the tours and each back end's kernels, and the tests hold them against what is allocated.
#pragma once

#include <cstdint>

#include "lowrank/settings.hpp"
#include "scale/plan.hpp"

namespace gapless {

/// What is copied at a time where a copy goes in pieces.
constexpr std::int64_t piece_bytes = 1 << 20;

class Footprint {
 public:
  Footprint(const RowShape& shape, const AlsSettings& settings, const Room& room, int value_bytes);

  /// Of rows with this many values.
  [[nodiscard]] std::int64_t packed(std::int64_t rows, std::int64_t values) const;
  [[nodiscard]] std::int64_t all_values() const;
  [[nodiscard]] std::int64_t left_factor() const { return shape_.rows * line_; }
  [[nodiscard]] std::int64_t right_factor() const { return columns_ * line_; }
  [[nodiscard]] std::int64_t normal_matrix() const { return used_ * line_; }
  /// The normal matrices of every column.
  [[nodiscard]] std::int64_t column_matrices() const { return columns_ * normal_matrix(); }

  /// In a rank's device, whatever its share.
  [[nodiscard]] std::int64_t solver(const MemoryPlan& plan) const;
  /// In a rank's device, if it holds this share of the cells.
  [[nodiscard]] std::int64_t resident(const MemoryPlan& plan, double share) const;
  /// In a rank's device, if shards are streamed.
  [[nodiscard]] std::int64_t streamed(const MemoryPlan& plan) const;
  /// In the host, beside what is in any device.
  [[nodiscard]] std::int64_t host(const MemoryPlan& plan) const;

 private:
  /// What the kernels take within a call.
  [[nodiscard]] std::int64_t scratch(const MemoryPlan& plan) const;
  /// What stochastic steps take beyond what others do.
  [[nodiscard]] std::int64_t descent(const MemoryPlan& plan) const;
  /// What the kernels keep for one open shard.
  [[nodiscard]] std::int64_t open_shard(const MemoryPlan& plan) const;
  [[nodiscard]] std::int64_t shard(const MemoryPlan& plan) const;

  RowShape shape_;
  int ranks_;
  bool is_alone_;
  bool is_on_host_;
  bool descends_;
  std::int64_t value_;
  std::int64_t used_;
  std::int64_t width_;
  std::int64_t line_;
  std::int64_t columns_;  ///< Padded to an equal part for every rank.
};

}  // namespace gapless
