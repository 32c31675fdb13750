#pragma once

#include <span>

#include "kernels/buffer.hpp"
#include "kernels/frames.hpp"

namespace gapless {

/// The frame at hand, in a device's memory.
struct DeviceFrame {
  DeviceFrame(Device& place, const ImageShape& shape)
      : device(place),
        planes(shape),
        samples(place, planes.samples),
        light(place, planes.samples),
        clean(place, planes.samples) {}

  /// Takes the step that `make` gives for each plane, over that plane.
  template <class Make>
  void for_each_plane(const Make& make) const {
    for (const Plane& plane : std::span(planes.of, planes.count)) {
      device.frames().for_each(plane, make(plane));
    }
  }

  /// Writes the light of `image` to `into`.
  void take(const Image& image, float* into) {
    samples.upload(image.samples);
    take(samples.data(), into);
  }

  /// The same from samples in the device's memory.
  void take(const std::uint8_t* from, float* into) const {
    for_each_plane([&](const Plane& plane) { return frame_steps::TakeLight{plane, from, into}; });
  }

  Device& device;
  Planes planes;
  Buffer<std::uint8_t> samples;
  Buffer<float> light;
  Buffer<float> clean;  ///< The light of the background.
};

}  // namespace gapless
