#pragma once

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "backends/reference/aligned.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// A device whose memory is the host's.
template <template <class> class LowRank, class Arrays, class Hashed>
class HostDevice final : public Device {
 public:
  template <class... Settings>
  explicit HostDevice(std::string name, const Settings&... settings)
      : name_(std::move(name)),
        float_kernels_(settings...),
        double_kernels_(settings...),
        arrays_(settings...),
        hashed_(settings...) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool is_host() const override { return true; }
  [[nodiscard]] std::size_t peak_bytes() const override { return peak_bytes_; }

  ArrayKernels& arrays() override { return arrays_; }
  HashedKernels& hashed() override { return hashed_; }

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

  LowRankKernels<float>& low_rank_float() override { return float_kernels_; }
  LowRankKernels<double>& low_rank_double() override { return double_kernels_; }

  std::string name_;
  LowRank<float> float_kernels_;
  LowRank<double> double_kernels_;
  Arrays arrays_;
  Hashed hashed_;
  std::unordered_map<void*, std::size_t> sizes_;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

}  // namespace gapless
