// A fixture that runs a test once on each back end and instruction set.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

#include "backends/cpu/cpu.hpp"
#include "backends/open_device.hpp"
#include "gapless/devices.hpp"

namespace gapless::testing {

/// Fails instead where a GPU is required.
inline void skip_without_gpu() {
  const char* required = std::getenv("GAPLESS_REQUIRE_GPU");
  if (required != nullptr && std::string(required) == "1") FAIL() << list_devices().why_no_gpu;
  GTEST_SKIP() << list_devices().why_no_gpu;
}

class OnBackEnd : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") return open_gpu();
    for (const Instructions instructions : supported_instructions()) {
      if (name_of(instructions) == GetParam()) device_ = open_cpu_device(2, instructions);
    }
    if (!device_) GTEST_SKIP() << "this processor lacks " << GetParam();
  }

  Device& device() { return *device_; }

 private:
  void open_gpu() {
    if (list_devices().gpus.empty()) return skip_without_gpu();
    device_ = open_device({.device = DeviceKind::cuda}, 0);
  }

  std::unique_ptr<Device> device_;
};

inline auto all_back_ends() {
  return ::testing::Values("baseline", "avx2", "avx512", "cuda");
}

inline std::string back_end_name(const ::testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace gapless::testing
