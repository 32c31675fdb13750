// Cells that were parsed once, and wait in temporary files.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/spooled_array.hpp"
#include "table/cell_store.hpp"

namespace gapless {

class DenseSpool final : public CellStore {
 public:
  /// `values` has rows of `width`, and `places` gives the place in them of each column, rising.
  DenseSpool(SpooledArray<double> values, std::int64_t rows, std::int64_t width,
             std::vector<std::int64_t> places);

  [[nodiscard]] Matrix block(RowRange rows, ColumnRange columns) const override;

 private:
  SpooledArray<double> values_;
  std::int64_t width_;
  std::vector<std::int64_t> places_;
};

class SparseSpool final : public CellStore {
 public:
  SparseSpool(std::int64_t rows, std::int64_t columns, bool gives_dense_blocks);

  /// Adds the next rows.
  void append(const SparseMatrix& band);

  [[nodiscard]] Matrix block(RowRange rows, ColumnRange columns) const override;
  [[nodiscard]] std::int64_t stored_before(std::int64_t row) const override;

 private:
  [[nodiscard]] SparseMatrix whole_rows(RowRange rows) const;

  bool gives_dense_blocks_;
  std::vector<std::int64_t> row_starts_ = {0};
  SpooledArray<std::int32_t> column_indices_{false};
  SpooledArray<double> values_{false};
};

}  // namespace gapless
