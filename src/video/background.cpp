#include "video/background.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "core/order_statistics.hpp"
#include "core/random.hpp"
#include "pursuit/solver.hpp"

namespace gapless {
namespace {

using namespace frame_steps;

/// About the standard deviation of the light, from the steps between neighbouring frames.
double noise_of(std::span<const Image> frames) {
  constexpr int most_places = 499;
  const std::int64_t length = std::ssize(frames[0].samples);
  std::vector<float> steps;
  for (std::size_t index = 1; index < frames.size(); ++index) {
    for (std::int64_t at = 0; at < length; at += ceil_div(length, most_places)) {
      steps.push_back(std::abs(frames[index].samples[at] - frames[index - 1].samples[at]));
    }
  }
  return std::max(1.0F, upper_median(steps)) / levels;
}

/// Pursuit takes a thing for background once its pixels times its frames exceed 1 / alpha^2. The
/// usual alpha puts that at one frame's pixels, however many frames there are, which any slow thing
/// reaches. This puts it at a sixteenth of all; with more, changes of light would be left out.
double alpha_of(int frames, std::int64_t length) {
  return 1 / std::sqrt(std::max(1.0, frames / 16.0) * length);
}

/// By how much the light has grown, where nothing covers the scene.
float gain_between(std::span<const Probe> before, std::span<const Probe> now, float threshold) {
  std::vector<float> gains;
  for (std::size_t at = 0; at < now.size(); ++at) {
    if (now[at].difference < threshold && before[at].level > threshold) {
      gains.push_back(now[at].level / before[at].level);
    }
  }
  return gains.empty() ? 1 : upper_median(gains);
}

}  // namespace

void Background::resize(int count) {
  if (count != count_) {
    columns_ = {};
    columns_ = Buffer<float>(frame_.device, count * length());
  }
  count_ = count;
  oldest_ = 0;
}

void Background::take(std::span<const Image> pictures, int count, float* into) {
  for (int index = 0; index < count; ++index) {
    // Even steps could keep time with a thing that comes round, and always meet it in one place.
    const std::int64_t first = index * std::ssize(pictures) / count;
    const std::int64_t choices = (index + 1) * std::ssize(pictures) / count - first;
    const auto chosen = static_cast<std::int64_t>(Random(0, 0).uniform(index) * choices);
    frame_.take(pictures[first + chosen], into + index * length());
  }
}

void Background::adopt(std::span<const Image> pictures, int count) {
  resize(count);
  take(pictures, count, columns_.data());
  dictionary_.prepare(columns_.data(), count_);
}

void Background::learn(const Context& context, std::span<const Image> frames, int count) {
  // Two frames cannot outvote each other.
  if (frames.size() < 3) return adopt(frames.first(1), count);
  Device& device = frame_.device;
  const int used = static_cast<int>(std::min<std::size_t>(frames.size(), most_learned_frames));
  const Buffer<float> lights(device, used * length());
  take(frames, used, lights.data());
  const double noise = noise_of(frames);
  const LowRankPart part = pursue_on(context, device,
                                     {.alpha = alpha_of(used, length()),
                                      .noise = noise,
                                      .max_rank = count,
                                      .tolerance = 1e-2,
                                      .max_iterations = 40},
                                     {.floats = lights.data(),
                                      .rows = length(),
                                      .columns = used,
                                      .row_stride = 1,
                                      .column_stride = length()});

  resize(count);
  std::vector<float> scaled = part.right.values;
  for (float& weight : scaled) weight *= part.scale;
  const Buffer<float> factors(device, std::span(part.left.values));
  const Buffer<float> weights(device, std::span<const float>(scaled));
  frame_.for_each_plane([&](const Plane& plane) {
    return Combine{.plane = plane,
                   .length = length(),
                   .frames = used,
                   .rank = static_cast<int>(part.rank()),
                   .count = count,
                   .leeway = static_cast<float>(2 * noise),
                   .lights = lights.data(),
                   .factors = factors.data(),
                   .weights = weights.data(),
                   .columns = columns_.data()};
  });
  dictionary_.prepare(columns_.data(), count_);
}

void Background::renew(Motion& motion, float threshold) {
  const float gain = gain_between(motion.probe(column((oldest_ + count_ - 1) % count_)),
                                  motion.probe(frame_.light.data()), threshold);
  frame_.for_each_plane([&](const Plane& plane) {
    return Renew{.plane = plane,
                 .width = frame_.planes.width,
                 .length = length(),
                 .count = count_,
                 .replaced = oldest_,
                 .gain = gain,
                 .threshold = threshold,
                 .light = frame_.light.data(),
                 .clean = frame_.clean.data(),
                 .sights = motion.sights(),
                 .columns = columns_.data()};
  });
  oldest_ = (oldest_ + 1) % count_;
  dictionary_.prepare(columns_.data(), count_);
}

Optimality Background::explain(const Context& context, const SeparationOptions& options,
                               const Sight* sights) {
  const float* light = frame_.light.data();
  if (sights != nullptr) {
    frame_.for_each_plane([&](const Plane& plane) {
      return Hide{plane, frame_.planes.width, light, sights, uncovered_.data()};
    });
    light = uncovered_.data();
  }
  return dictionary_.separate(context, options, {light, frame_.clean.data()}).front();
}

}  // namespace gapless
