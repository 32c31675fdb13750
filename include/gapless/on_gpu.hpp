#pragma once

namespace gapless {

/// Says that a call's arrays lie in the memory of a GPU. The call waits for all that is queued on
/// `stream`, and has ended when it returns, so any stream may then use its results.
struct OnGpu {
  int ordinal = 0;
  void* stream = nullptr;  ///< A `cudaStream_t`; null is the default stream.
};

}  // namespace gapless
