// Rules on a device, applied to vectors in its memory.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "gapless/error.hpp"
#include "gapless/mapping.hpp"
#include "kernels/buffer.hpp"
#include "kernels/mapping_steps.hpp"

namespace gapless {

/// How rules are walked. All but `racy` give the same bytes every time.
enum class Walk : std::uint8_t {
  fastest,  ///< On the host as they come; on a GPU, whichever of the next two suits them.
  sorted,   ///< By target.
  tiled,    ///< As kernels/mapping_tiles.hpp describes, if they allow it; else sorted.
  racy,     ///< As they come, with atomics.
};

/// An int64 result is out of range.
struct TargetOverflow : Error {
  explicit TargetOverflow(std::int32_t overflowed);

  std::int32_t target;
};

class DeviceMapping {
 public:
  /// The rules lie in host memory, and must outlive this. `threads` prepare them.
  DeviceMapping(Device& device, int threads, const Rules& rules, ValueType type,
                Walk walk = Walk::fastest);
  ~DeviceMapping();

  /// `values` holds `vectors` rows of `sources`, and `results` as many of `targets`, in the
  /// device's memory and of the type that was prepared for. It has ended when it returns.
  void apply(const void* values, void* results, std::int64_t vectors);

 private:
  class LoadedStage;

  Device& device_;
  Rules rules_;
  ValueType type_;
  std::vector<std::unique_ptr<LoadedStage>> stages_;
  Buffer<MappingFaults> faults_;
};

/// Left to choose, a mapping stays on the CPU: that walks values in host memory in less time than
/// it takes to copy them to a GPU.
std::unique_ptr<Device> open_for_mapping(const Context& context);

/// As `map_values`, on a device that is open.
void map_values_on(const Context& context, Device& device, const Rules& rules,
                   const AnyVectors& vectors, bool is_racy);

}  // namespace gapless
