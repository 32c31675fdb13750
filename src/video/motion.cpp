#include "video/motion.hpp"

#include <algorithm>

namespace gapless {
namespace {

using namespace frame_steps;

int probes_along(int pixels) {
  constexpr int most = 48;
  return std::clamp(pixels / side, 1, most);
}

}  // namespace

Motion::Motion(const DeviceFrame& frame)
    : frame_(frame),
      probes_across_(probes_along(frame.planes.width)),
      probes_down_(probes_along(frame.planes.height)),
      probes_(frame.device, probes_across_ * probes_down_),
      differences_(frame.device, frame.planes.pixels()),
      sums_(frame.device, frame.planes.pixels()),
      mask_(frame.device, frame.planes.pixels()),
      sights_(frame.device, frame.planes.pixels()),
      pasts_(frame.device, frame.planes.pixels()),
      moving_(frame.device, 1) {
  forget();
}

std::vector<Probe> Motion::measure() {
  FrameKernels& kernels = frame_.device.frames();
  const Planes& planes = frame_.planes;
  const Plane& pixels = planes.of[0];
  for (const Plane& plane : std::span(planes.of, planes.count)) {
    kernels.for_each(pixels, Differ{plane, planes.width, frame_.light.data(), frame_.clean.data(),
                                    differences_.data()});
  }
  return probe(frame_.clean.data());
}

std::vector<Probe> Motion::probe(const float* light) {
  frame_.device.frames().for_each(probes_across_, probes_down_,
                                  TakeProbes{frame_.planes.of[0], probes_across_, probes_down_,
                                             differences_.data(), light, probes_.data()},
                                  nullptr);
  return probes_.download();
}

double Motion::judge(float threshold, int settle) {
  FrameKernels& kernels = frame_.device.frames();
  const Plane& pixels = frame_.planes.of[0];
  kernels.for_each(
      pixels, SumAcross{pixels.width, threshold, differences_.data(), pasts_.data(), sums_.data()});
  kernels.for_each(pixels,
                   Judge{pixels.width, pixels.height, threshold, settle, differences_.data(),
                         sums_.data(), mask_.data(), sights_.data(), pasts_.data()},
                   moving_.data());
  return moving_.download()[0] / frame_.planes.pixels();
}

}  // namespace gapless
