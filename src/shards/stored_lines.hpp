#pragma once

#include <cstdint>

#include "gapless/matrix.hpp"
#include "kernels/buffer.hpp"
#include "kernels/low_rank.hpp"

namespace gapless {

/// Compressed lines that own their memory on a device.
template <class T>
class StoredLines {
 public:
  /// Copies the rows to the device.
  StoredLines(Device& device, const SparseMatrix& matrix);
  /// Sorts entries that are on the device into `count` lines.
  StoredLines(Device& device, const Triplets<T>& entries, std::int64_t count);
  /// The `count` lines of the other side.
  static StoredLines transposed(Device& device, const CompressedLines<T>& lines,
                                std::int64_t count);

  [[nodiscard]] CompressedLines<T> view() const {
    return {starts_.size() - 1, starts_.data(), indices_.data(), values_.data(), values_.size()};
  }

 private:
  StoredLines(Device& device, std::int64_t count, std::int64_t known)
      : starts_(device, count + 1), indices_(device, known), values_(device, known) {}

  [[nodiscard]] LineStore<T> room() const {
    return {starts_.size() - 1, starts_.data(), indices_.data(), values_.data()};
  }

  Buffer<std::int64_t> starts_;
  Buffer<std::int32_t> indices_;
  Buffer<T> values_;
};

/// Some of `lines`, which are on `device`.
template <class T>
CompressedLines<T> slice_of(Device& device, const CompressedLines<T>& lines, std::int64_t first,
                            std::int64_t count);

}  // namespace gapless
