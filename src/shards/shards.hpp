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
  CompressedLines<T> by_row;  ///< If they are sparse.
};

/// Over cells that are in the device's memory already, and stay there while the shard lives.
template <class T>
Shard<T> open_shard(Device& device, const DenseCells<T>& cells);
/// Likewise, for passes along the rows alone.
template <class T>
Shard<T> open_shard(Device& device, const CompressedLines<T>& rows);
/// Likewise. Adds a copy in the order of the columns.
template <class T>
Shard<T> open_shard(Device& device, const CompressedLines<T>& rows, std::int64_t columns);

constexpr std::int64_t most_shard_rows = 1 << 20;

/// One rank's rows of a matrix. Work arrays are sized by the largest shard, not by the matrix.
template <class T>
class Shards {
 public:
  Shards(std::int64_t columns, bool is_sparse) : columns_(columns), is_sparse_(is_sparse) {}
  /// These two are over cells as `open_shard` takes them.
  Shards(Device& device, const DenseCells<T>& cells, std::int64_t shard_rows = most_shard_rows);
  Shards(Device& device, const CompressedLines<T>& rows, std::int64_t columns,
         std::int64_t shard_rows = most_shard_rows);
  /// Copies the cells to the device.
  Shards(Device& device, const SparseMatrix& cells, std::int64_t shard_rows = most_shard_rows);

  void append(Shard<T> shard);

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t columns() const { return columns_; }
  [[nodiscard]] bool is_sparse() const { return is_sparse_; }
  [[nodiscard]] std::int64_t largest_rows() const { return largest_rows_; }
  [[nodiscard]] std::span<const Shard<T>> all() const { return shards_; }

 private:
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  bool is_sparse_ = false;
  std::int64_t largest_rows_ = 0;
  std::shared_ptr<void> storage_;
  std::vector<Shard<T>> shards_;
};

}  // namespace gapless
