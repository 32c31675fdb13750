#pragma once

#include <memory>

#include "gapless/context.hpp"
#include "kernels/device.hpp"

namespace gapless {

/// The device that `context` asks for. Left to choose, it takes a GPU only where `operations`
/// of arithmetic would keep the CPU busy for longer than a GPU takes to start.
std::unique_ptr<Device> open_device(const Context& context, double operations);

}  // namespace gapless
