// The CUDA back end is a library of its own, loaded on first use, so that programs start on
// machines without CUDA.
#pragma once

#include <memory>
#include <vector>

#include "gapless/devices.hpp"
#include "kernels/device.hpp"

namespace gapless {

struct CudaLibrary {
  const char* version;
  /// Throws, with the reason, if there is no GPU that it can use.
  std::vector<GpuInfo> (*list_gpus)();
  std::unique_ptr<Device> (*open)(int ordinal);
};

/// Throws, with the reason, if it cannot be loaded.
const CudaLibrary& load_cuda_library();

}  // namespace gapless

/// The one symbol that the library exports.
extern "C" [[gnu::visibility("default")]] const gapless::CudaLibrary* gapless_cuda_library();
