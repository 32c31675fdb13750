// The work on each pixel of a video frame. A step is written once, and each back end supplies the
// loop.
#pragma once

#include <variant>

#include "kernels/frame_column_steps.hpp"
#include "kernels/frame_light_steps.hpp"
#include "kernels/frame_mask_steps.hpp"

namespace gapless {
namespace frame_steps {

using Any =
    std::variant<TakeLight, Compose, Differ, TakeProbes, SumAcross, Judge, Hide, Renew, Combine>;

}  // namespace frame_steps

class FrameKernels {
 public:
  virtual ~FrameKernels() = default;

  /// Takes a step at each place of a grid. Stores the sum of what it returns in `sum`, if that is
  /// given.
  virtual void for_each(int width, int height, const frame_steps::Any& step, double* sum) = 0;

  void for_each(const Plane& plane, const frame_steps::Any& step, double* sum = nullptr) {
    for_each(plane.width, plane.height, step, sum);
  }
};

}  // namespace gapless
