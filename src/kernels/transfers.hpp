// What only a device with memory of its own has: other ways for data to reach it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace gapless {

/// Copies that run beside the device's kernels. Any one thread may use a lane at a time. A copy
/// does not wait for the device's calls, and has ended when it returns.
class Lane {
 public:
  virtual ~Lane() = default;

  virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* from, std::size_t bytes) = 0;
};

/// Collectives from device to device, with the meanings that `World` gives them. `part` is the
/// size of each rank's part. They have ended when they return.
class Fabric {
 public:
  virtual ~Fabric() = default;

  virtual void sum_parts(float* values, std::int64_t part) = 0;
  virtual void sum_parts(double* values, std::int64_t part) = 0;
  virtual void share_parts(std::byte* bytes, std::int64_t part) = 0;
};

class Transfers {
 public:
  virtual ~Transfers() = default;

  [[nodiscard]] virtual std::int64_t free_bytes() const = 0;
  /// Waits for every call made to the device so far.
  virtual void finish() = 0;
  /// Waits for all that is queued on a stream of the library's caller.
  virtual void await(void* stream) = 0;
  /// From the device's memory to the device's memory, in turn with its other calls.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  virtual std::unique_ptr<Lane> open_lane() = 0;
  /// Locks host memory in place while the result lives, so that copies of it run at full speed
  /// on every device. Memory that cannot be locked is still copied, more slowly.
  virtual std::shared_ptr<void> pin(std::span<std::byte> host) = 0;

  /// The same for two devices only if they are one piece of hardware, on whatever machine.
  [[nodiscard]] virtual std::uint64_t identity() const = 0;
  /// Whether the library behind a fabric is installed.
  [[nodiscard]] virtual bool offers_fabric() const = 0;
  /// What one rank makes and all pass to `join`.
  virtual std::vector<std::byte> invite() = 0;
  /// `check` is called while the fabric waits for other ranks, and throws if one has failed.
  virtual std::unique_ptr<Fabric> join(std::span<const std::byte> invitation, int index, int size,
                                       std::function<void()> check) = 0;
};

}  // namespace gapless
