#pragma once

#include <span>

#include "kernels/buffer.hpp"

namespace gapless {

/// Host memory as a device's kernels can read it: in place if they can, and else as a copy. The
/// host memory must outlive it.
template <class T>
class Mirror {
 public:
  Mirror(Device& device, std::span<const T> host)
      : copy_(device.is_host() ? Buffer<T>() : Buffer<T>(device, host)),
        data_(device.is_host() ? host.data() : copy_.data()) {}

  [[nodiscard]] const T* data() const { return data_; }

 private:
  Buffer<T> copy_;
  const T* data_;
};

}  // namespace gapless
