#pragma once

#include <span>

#include "robust/device_dictionary.hpp"
#include "video/motion.hpp"

namespace gapless {

/// The most frames that a dictionary is learned from.
constexpr int most_learned_frames = frame_steps::Combine::most_frames;

/// A dictionary whose columns are each a picture of the scene with nothing moving in it.
class Background {
 public:
  explicit Background(DeviceFrame& frame)
      : frame_(frame),
        dictionary_(frame.device, frame.planes.samples),
        uncovered_(frame.device, frame.planes.samples) {}

  /// `count` columns, spread evenly over the pictures; they repeat if there are too few.
  void adopt(std::span<const Image> pictures, int count);
  /// The same, of the low-rank part of up to `most_learned_frames` of the frames.
  void learn(const Context& context, std::span<const Image> frames, int count);
  /// Replaces the oldest column by what the frame at hand shows of the scene.
  void renew(Motion& motion, float threshold);

  /// Finds the background of the frame at hand. Pixels that are covered in `sights`, if those are
  /// given, count as holes.
  Optimality explain(const Context& context, const SeparationOptions& options,
                     const frame_steps::Sight* sights);

  [[nodiscard]] bool is_empty() const { return count_ == 0; }

 private:
  void resize(int count);
  void take(std::span<const Image> pictures, int count, float* into);
  [[nodiscard]] float* column(int index) const { return columns_.data() + index * length(); }
  [[nodiscard]] std::int64_t length() const { return frame_.planes.samples; }

  DeviceFrame& frame_;
  DeviceDictionary<float> dictionary_;
  Buffer<float> uncovered_;
  Buffer<float> columns_;
  int count_ = 0;
  int oldest_ = 0;
};

}  // namespace gapless
