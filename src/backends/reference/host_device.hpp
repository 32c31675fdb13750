#pragma once

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "backends/reference/aligned.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// A device whose memory is the host's.
class HostDevice final : public Device {
 public:
  HostDevice(std::string name, Families families)
      : name_(std::move(name)), families_(std::move(families)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool is_host() const override { return true; }
  [[nodiscard]] std::size_t peak_bytes() const override { return peak_bytes_; }
  const Families& families() override { return families_; }

  void* allocate(std::size_t bytes) override {
    void* memory = allocate_aligned(bytes);
    sizes_[memory] = bytes;
    held_bytes_ += bytes;
    peak_bytes_ = std::max(peak_bytes_, held_bytes_);
    return memory;
  }

  void release(void* memory) noexcept override {
    held_bytes_ -= sizes_.extract(memory).mapped();
    release_aligned(memory);
  }

  void zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void upload(void* to, const void* host, std::size_t bytes) override { copy(to, host, bytes); }
  void download(void* host, const void* from, std::size_t bytes) override {
    copy(host, from, bytes);
  }

 private:
  static void copy(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  std::string name_;
  Families families_;
  std::unordered_map<void*, std::size_t> sizes_;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

}  // namespace gapless
