#pragma once

#include <vector>

#include "video/device_frame.hpp"

namespace gapless {

/// Which pixels of a separated frame move, and how long each has been covered.
class Motion {
 public:
  explicit Motion(const DeviceFrame& frame);

  /// Compares the frame with its background, and probes the latter.
  std::vector<frame_steps::Probe> measure();
  /// After `measure`: its differences, with the levels of any picture's `light`.
  std::vector<frame_steps::Probe> probe(const float* light);
  /// After `measure`. Returns the share of pixels that move.
  double judge(float threshold, int settle);
  /// For a new scene.
  void forget() { pasts_.zero(); }

  [[nodiscard]] const Buffer<std::uint8_t>& mask() const { return mask_; }
  [[nodiscard]] const frame_steps::Sight* sights() const { return sights_.data(); }

 private:
  const DeviceFrame& frame_;
  int probes_across_;
  int probes_down_;
  Buffer<frame_steps::Probe> probes_;
  Buffer<float> differences_;
  Buffer<frame_steps::RowSums> sums_;
  Buffer<std::uint8_t> mask_;
  Buffer<frame_steps::Sight> sights_;
  Buffer<frame_steps::Past> pasts_;
  Buffer<double> moving_;
};

}  // namespace gapless
