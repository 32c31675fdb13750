#pragma once

#include <memory>
#include <vector>

#include "gapless/context.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// The device that `context` asks for. Left to choose, it takes a GPU only where `operations`
/// of arithmetic would keep the CPU busy for longer than a GPU takes to start. Of
/// several GPUs it is the first.
std::unique_ptr<Device> open_device(const Context& context, double operations);

/// As `Device::name` gives it.
inline std::string gpu_name(int ordinal) {
  return "cuda:" + std::to_string(ordinal);
}

/// Throws if that GPU cannot be used.
std::unique_ptr<Device> open_gpu(int ordinal);

/// One device for each rank of this process.
using Team = std::vector<std::unique_ptr<Device>>;

/// As `open_device`, but with a device for every entry of `Context::gpus`.
Team open_team(const Context& context, double operations);

}  // namespace gapless
