// Rows as one block of bytes, which is the same on a disk, in the host and in a device.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/arithmetic.hpp"
#include "kernels/low_rank_types.hpp"
#include "shards/row_source.hpp"
#include "shards/spool.hpp"

namespace gapless {

/// Some rows of a source. Packed, they are their values, and if sparse then their indices and the
/// starts of their rows.
template <class T>
struct ShardRange {
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  std::int64_t values = 0;
  bool is_sparse = false;

  [[nodiscard]] std::int64_t end_row() const { return first_row + rows; }
  [[nodiscard]] std::int64_t indices_at() const { return round_up(values * sizeof(T), 256); }
  [[nodiscard]] std::int64_t starts_at() const { return round_up(indices_at() + values * 4, 256); }
  [[nodiscard]] std::int64_t bytes() const {
    return round_up(is_sparse ? starts_at() + (rows + 1) * 8 : indices_at(), Spool::block);
  }

  [[nodiscard]] CompressedLines<T> compressed(const std::byte* packed) const {
    return {rows, reinterpret_cast<const std::int64_t*>(packed + starts_at()),
            reinterpret_cast<const std::int32_t*>(packed + indices_at()),
            reinterpret_cast<const T*>(packed), values};
  }
};

/// Cuts rows into ranges of at most `most_rows` and `most_values`, or else of one row.
template <class T>
std::vector<ShardRange<T>> cut_rows(const RowSource<T>& source, std::int64_t first_row,
                                    std::int64_t end_row, std::int64_t most_rows,
                                    std::int64_t most_values);

/// The last row, up to `end_row`, that has at most `values` before it.
template <class T>
std::int64_t row_at_value(const RowSource<T>& source, std::int64_t values, std::int64_t end_row);

/// Reads a range into host memory, on `threads` threads.
template <class T>
void pack_rows(int threads, const RowSource<T>& source, const ShardRange<T>& range,
               std::byte* packed);

}  // namespace gapless
