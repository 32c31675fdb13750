#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/device.hpp"

namespace gapless {

/// An array in a device's memory. It starts with no defined content.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Device& device, std::int64_t size)
      : memory_(static_cast<T*>(device.allocate(size * sizeof(T))), Release{&device}),
        size_(size) {}
  Buffer(Device& device, std::span<const T> host) : Buffer(device, std::ssize(host)) {
    upload(host);
  }

  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] std::int64_t size() const { return size_; }

  void zero() { device().zero(data(), size_ * sizeof(T)); }
  void upload(std::span<const T> host) { device().upload(data(), host.data(), host.size_bytes()); }

  [[nodiscard]] std::vector<T> download() const {
    std::vector<T> host(size_);
    device().download(host.data(), data(), size_ * sizeof(T));
    return host;
  }

 private:
  struct Release {
    Device* device;
    void operator()(T* memory) const noexcept { device->release(memory); }
  };

  [[nodiscard]] Device& device() const { return *memory_.get_deleter().device; }

  std::unique_ptr<T, Release> memory_;
  std::int64_t size_ = 0;
};

}  // namespace gapless
