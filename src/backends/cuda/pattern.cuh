#pragma once

#include "backends/cuda/gpu.cuh"
#include "kernels/pattern.hpp"

namespace gapless::cuda {

class GpuPatterns final : public PatternKernels {
 public:
  explicit GpuPatterns(Gpu& gpu) : gpu_(gpu) {}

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
  std::vector<std::int64_t> zeros_of_spans(const SparsePattern& pattern);

  Gpu& gpu_;
};

}  // namespace gapless::cuda
