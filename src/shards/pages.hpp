#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "kernels/device.hpp"

namespace gapless {

/// Whole pages of host memory, zero at first. They go back to the system, not to the allocator.
class Pages {
 public:
  explicit Pages(std::int64_t bytes = 0);

  [[nodiscard]] std::span<std::byte> bytes() const {
    return {memory_.get(), memory_.get_deleter().size};
  }
  /// Readies them for copies to and from any device like this one.
  void pin(Device& device);

 private:
  struct Unmap {
    std::size_t size;
    std::shared_ptr<void> pinned;
    void operator()(std::byte* memory) noexcept;
  };

  std::unique_ptr<std::byte, Unmap> memory_;
};

}  // namespace gapless
