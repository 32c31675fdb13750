#pragma once

#include <span>

#include "kernels/arrays.hpp"
#include "kernels/buffer.hpp"

namespace gapless {

/// An array that owns its memory.
class ArrayBuffer : public Array {
 public:
  ArrayBuffer() = default;
  /// Starts with no defined content.
  ArrayBuffer(Device& device, std::int64_t row_count, std::int64_t column_count)
      : Array{nullptr, row_count, column_count}, buffer_(device, size()) {
    data = buffer_.data();
  }
  ArrayBuffer(Device& device, std::span<const float> host, std::int64_t column_count)
      : ArrayBuffer(device, std::ssize(host) / column_count, column_count) {
    buffer_.upload(host);
  }

  void zero() { buffer_.zero(); }
  [[nodiscard]] std::vector<float> download() const { return buffer_.download(); }

 private:
  Buffer<float> buffer_;
};

}  // namespace gapless
