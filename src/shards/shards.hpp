#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gapless/matrix.hpp"
#include "kernels/device.hpp"
#include "kernels/low_rank.hpp"

namespace gapless {

/// A range of one rank's rows, ready for kernels.
template <class T>
struct Shard {
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  std::shared_ptr<void> storage;  ///< Keeps alive what `cells` reads.
  std::unique_ptr<ShardKernels<T>> cells;
};

/// One rank's rows of a matrix. Work arrays are sized by the largest shard, not by the matrix.
template <class T>
class Shards {
 public:
  static constexpr std::int64_t default_rows = 1 << 20;

  /// Over cells that are in the device's memory already, and stay there while this lives.
  Shards(Device& device, const DenseCells<T>& cells, std::int64_t shard_rows = default_rows);
  /// Likewise. Adds a copy in the order of the columns.
  Shards(Device& device, const CompressedLines<T>& rows, std::int64_t columns,
         std::int64_t shard_rows = default_rows);
  /// Copies the cells to the device.
  Shards(Device& device, const SparseMatrix& cells, std::int64_t shard_rows = default_rows);

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] bool is_sparse() const { return is_sparse_; }
  [[nodiscard]] std::int64_t largest_rows() const { return shards_.empty() ? 0 : shards_[0].rows; }
  [[nodiscard]] std::span<const Shard<T>> all() const { return shards_; }

 private:
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  bool is_sparse_ = false;
  std::shared_ptr<void> storage_;
  std::vector<Shard<T>> shards_;
};

}  // namespace gapless
