#pragma once

#include "backends/cpu/engine.hpp"
#include "kernels/pattern.hpp"

namespace gapless {

class CpuPatterns final : public PatternKernels {
 public:
  explicit CpuPatterns(const Engine& engine) : engine_(engine) {}

  std::int64_t count_zeros(const SparsePattern& pattern) override;
  void drop_zeros(const SparsePattern& pattern, std::int64_t* starts,
                  std::int32_t* columns) override;
  EntryTotals walk(const SparsePattern& pattern, int line_size, double* row_means) override;
  KeyTally tally_distances(const SparsePattern& pattern, const KeyWindow& window) override;
  ListMoments moments(const RowList& list, double centre) override;
  KeyTally tally(const RowList& list, const KeyWindow& window) override;
  Bandwidths bandwidths(const SparsePattern& pattern) override;
  std::int64_t count_entries(const SparsePattern& pattern, const EntryTest& test) override;
  void count_cells(const SparsePattern& pattern, const CellGrid& grid, double* counts) override;

 private:
  /// Work is shared out by entries, so that a vast row is cut like any other.
  static constexpr std::int64_t entries_per_task = 1 << 17;
  static constexpr std::int64_t rows_per_task = 1 << 14;

  [[nodiscard]] std::vector<std::int64_t> zeros_of_tasks(const SparsePattern& pattern) const;

  Engine engine_;
};

}  // namespace gapless
