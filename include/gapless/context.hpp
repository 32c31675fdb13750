#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace gapless {

enum class DeviceKind {
  automatic,  ///< Whichever is expected to finish this input first.
  cpu,
  cuda,  ///< An error where no GPU can be used.
};

struct Progress {
  std::string_view stage;
  double fraction = 0;  ///< Of this stage, from 0 to 1.
};

/// Where and how a call runs. The same input, seed and device give the same bytes at any number
/// of threads. Both callbacks are only ever called on the caller's thread.
struct Context {
  DeviceKind device = DeviceKind::automatic;
  std::vector<int> gpus;  ///< CUDA ordinals; empty means the first GPU.
  int threads = 0;        ///< 0 means every core this process may use.
  std::uint64_t seed = 0;
  /// A cap on working memory on the device, in bytes; 0 means what is free.
  std::int64_t memory = 0;
  std::function<void(const Progress&)> progress;
  std::function<bool()> should_stop;
};

}  // namespace gapless
