#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gapless {

struct GpuInfo {
  int ordinal = 0;
  std::string name;
  std::int64_t memory_bytes = 0;
  int compute_capability = 0;  ///< 90 stands for 9.0.
};

struct Devices {
  int cpu_threads = 0;
  std::string cpu_instructions;  ///< "baseline", "avx2" or "avx512".
  std::vector<GpuInfo> gpus;
  std::string why_no_gpu;  ///< Empty when there is one.
};

Devices list_devices();

}  // namespace gapless
