// A large table as the solver sees it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "complete/frame.hpp"
#include "large/facts.hpp"
#include "shards/row_source.hpp"

namespace gapless {

/// As `scaling_of`, with the rows treated as they were found to need on a sample.
Scaling scaling_of(const LargeJob& job, const Facts& facts, RowTreatment treatment);

/// Stochastic descent visits known cells one by one, however many there are.
bool takes_sparse_rows(const LargeJob& job, std::int64_t columns, std::int64_t known);

/// The rows of this process, in the frame's columns.
template <class T>
class ScaledRows final : public RowSource<T> {
 public:
  /// `left_out` lists the cells that are set aside and any more, in the order of `precedes`.
  ScaledRows(const LargeJob& job, const Facts& facts, const Frame& frame,
             std::span<const Cell> left_out, Origin origin);

  [[nodiscard]] RowShape shape() const override { return shape_; }
  [[nodiscard]] std::int64_t values_before(std::int64_t row) const override;
  void read(std::int64_t first_row, std::int64_t rows, const RowArrays<T>& into) const override;

 private:
  void count_values(const Facts& facts);
  void read_piece(RowRange rows, const RowArrays<T>& into) const;
  template <class Stored>
  void scale_all(const DenseMatrix<Stored>& cells, T* scaled) const;

  const LargeJob& job_;
  const Frame& frame_;
  std::span<const Cell> left_out_;
  RowRange own_;
  RowShape shape_;
  std::vector<double> inverse_scales_;
  std::vector<std::int64_t> starts_;  ///< Of sparse rows.
};

}  // namespace gapless
