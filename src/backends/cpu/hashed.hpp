#pragma once

#include "backends/cpu/engine.hpp"
#include "backends/reference/hashed.hpp"

namespace gapless {

class CpuHashed final : public ReferenceHashed {
 public:
  explicit CpuHashed(const Engine& engine) : engine_(engine) {}

 private:
  Engine engine_;
};

}  // namespace gapless
