#include "video/background.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/arithmetic.hpp"
#include "pursuit/solver.hpp"
#include "video/noise.hpp"

namespace gapless {
namespace {

using namespace frame_steps;

/// The middle one of the `index`th of `count` equal parts.
std::int64_t spread(int index, int count, std::int64_t available) {
  return (2 * index + 1) * available / (2 * count);
}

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
  return std::max(1.0F, quantile(steps, 0.5)) / levels;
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
    frame_.take(pictures[spread(index, count, std::ssize(pictures))], into + index * length());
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
  const LowRankPart part = [&] {
    const Buffer<float> cells(device, used * length());
    take(frames, used, cells.data());
    const PursuitOptions options{
        .noise = noise_of(frames), .most_rank = count, .tolerance = 1e-3, .most_iterations = 40};
    return pursue_on(context, device, options,
                     {.floats = cells.data(),
                      .rows = length(),
                      .columns = used,
                      .row_stride = 1,
                      .column_stride = length()});
  }();
  if (part.rank() == 0) return adopt(frames, count);

  resize(count);
  std::vector<float> scaled = part.right.values;
  for (float& weight : scaled) weight *= part.scale;
  const Buffer<float> factors(device, std::span(part.left.values));
  const Buffer<float> weights(device, std::span<const float>(scaled));
  const int rank = static_cast<int>(part.rank());
  for (int index = 0; index < count; ++index) {
    frame_.for_each_plane([&](const Plane& plane) {
      return Combine{plane, rank, factors.data(),
                     weights.data() + spread(index, count, used) * rank, column(index)};
    });
  }
  dictionary_.prepare(columns_.data(), count_);
}

void Background::renew(const Motion& motion, int settle) {
  frame_.for_each_plane([&](const Plane& plane) {
    return Renew{.plane = plane,
                 .width = frame_.planes.width,
                 .length = length(),
                 .count = count_,
                 .replaced = oldest_,
                 .settle = settle,
                 .light = frame_.light.data(),
                 .clean = frame_.clean.data(),
                 .is_covered = motion.is_covered(),
                 .standings = motion.standings(),
                 .columns = columns_.data()};
  });
  oldest_ = (oldest_ + 1) % count_;
  dictionary_.prepare(columns_.data(), count_);
}

Optimality Background::explain(const Context& context, const SeparationOptions& options) {
  return dictionary_.separate(context, options, {frame_.light.data(), frame_.clean.data()}).front();
}

}  // namespace gapless
