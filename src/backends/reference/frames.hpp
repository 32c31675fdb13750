#pragma once

#include "kernels/frames.hpp"

namespace gapless {

class ReferenceFrames final : public FrameKernels {
 public:
  void for_each(int width, int height, const frame_steps::Any& step, double* sum) override {
    double total = 0;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        total += std::visit([&](const auto& take) { return take(x, y); }, step);
      }
    }
    if (sum != nullptr) *sum = total;
  }
};

}  // namespace gapless
