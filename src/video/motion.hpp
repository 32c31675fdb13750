#pragma once

#include <vector>

#include "video/device_frame.hpp"

namespace gapless {

/// Which pixels of a separated frame move, and how long each has been covered.
class Motion {
 public:
  explicit Motion(const DeviceFrame& frame);

  /// Compares the frame with its background.
  std::vector<frame_steps::Probe> measure();
  /// After `measure`. Returns the share of pixels that move.
  double judge(float threshold);
  /// For a new scene.
  void forget() { standings_.zero(); }

  [[nodiscard]] const Buffer<std::uint8_t>& mask() const { return mask_; }
  [[nodiscard]] const std::uint8_t* is_covered() const { return is_covered_.data(); }
  [[nodiscard]] const frame_steps::Standing* standings() const { return standings_.data(); }

 private:
  const DeviceFrame& frame_;
  int probes_across_;
  int probes_down_;
  Buffer<frame_steps::Probe> probes_;
  Buffer<float> differences_;
  Buffer<frame_steps::RowSums> sums_;
  Buffer<std::uint8_t> mask_;
  Buffer<std::uint8_t> is_covered_;
  Buffer<frame_steps::Standing> standings_;
  Buffer<double> moving_;
};

}  // namespace gapless
