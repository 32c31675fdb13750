// What the probes of each frame tell of the noise and the scene.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "kernels/frames.hpp"

namespace gapless {

class SensorNoise {
 public:
  /// `is_typical` is false for a frame that is its own dictionary, and so shows no noise. In one
  /// that `is_crowded`, things are too large to be outvoted.
  void observe(std::span<const frame_steps::Probe> probes, bool is_typical, bool is_crowded);
  /// For a new scene.
  void forget() { recent_.clear(); }

  /// In levels: the mean difference that noise seldom reaches in a neighbourhood.
  [[nodiscard]] float threshold() const { return threshold_; }
  /// Whether the last frame fitted the dictionary much worse than those before.
  [[nodiscard]] bool is_drifting() const { return is_drifting_; }
  /// Whether most of the last frame's background was unlike that of the one before.
  [[nodiscard]] bool has_jumped() const { return has_jumped_; }

 private:
  std::deque<float> recent_;
  std::vector<float> backgrounds_;
  float threshold_ = 0;
  bool is_drifting_ = false;
  bool has_jumped_ = false;
};

}  // namespace gapless
