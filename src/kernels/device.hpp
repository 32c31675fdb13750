#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

namespace gapless {

template <class T>
class LowRankKernels;
class ArrayKernels;
class HashedKernels;
class Transfers;

/// A place to compute: its memory and its kernels. Calls take effect in the order they are made,
/// and may return before they have; `download` waits. One thread uses a device at a time.
class Device {
 public:
  virtual ~Device() = default;

  /// As `--device` spells it: "cpu" or "cuda:0".
  [[nodiscard]] virtual std::string name() const = 0;
  /// Whether kernels can read host memory in place.
  [[nodiscard]] virtual bool is_host() const = 0;

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* from, std::size_t bytes) = 0;
  /// The most bytes that were allocated at one time.
  [[nodiscard]] virtual std::size_t peak_bytes() const = 0;
  /// Null for a device whose memory is the host's.
  virtual Transfers* transfers() { return nullptr; }

  virtual ArrayKernels& arrays() = 0;
  virtual HashedKernels& hashed() = 0;

  template <class T>
  LowRankKernels<T>& low_rank() {
    if constexpr (std::is_same_v<T, float>) {
      return low_rank_float();
    } else {
      return low_rank_double();
    }
  }

 private:
  virtual LowRankKernels<float>& low_rank_float() = 0;
  virtual LowRankKernels<double>& low_rank_double() = 0;
};

}  // namespace gapless
