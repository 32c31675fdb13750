// From differences to the pixels that move.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "kernels/frame_light_steps.hpp"

namespace gapless::frame_steps {

/// What is remembered of a pixel. Differences are means over its neighbourhood.
struct Past {
  /// Its difference when nothing covers it. This follows leaves, and light that creeps ahead of the
  /// dictionary, but not a thing that arrives.
  float usual;
  float standing;  ///< The difference of what may have come to stay.
  float frames;    ///< Those with about that difference, less those without.
};

/// A difference counts for at most twice the threshold, so that a bright thing gets no halo.
constexpr float vote(float difference, float usual, float threshold) {
  return difference - usual < 2 * threshold ? difference - usual : 2 * threshold;
}

struct alignas(8) RowSums {
  float votes;
  float differences;
};

/// Over the pixels: the first half of the sum over each neighbourhood.
struct SumAcross {
  int width;
  float threshold;
  const float* differences;
  const Past* pasts;
  RowSums* sums;

  constexpr int operator()(int x, int y) const {
    const std::int64_t row = std::int64_t{y} * width;
    const float usual = pasts[row + x].usual;
    RowSums sum{};
    for (int offset = -reach; offset <= reach; ++offset) {
      const float difference = differences[row + std::clamp(x + offset, 0, width - 1)];
      sum.votes += vote(difference, usual, threshold);
      sum.differences += difference;
    }
    sums[row + x] = sum;
    return 0;
  }
};

enum class Sight : std::uint8_t {
  background,
  covered,  ///< A thing is on the pixel or near it.
  settled,  ///< That thing has stood long enough to be background.
};

/// That of a sample's first pixel, in a frame of `width`.
constexpr Sight sight_of(const Sight* sights, int width, const Plane& plane, int x, int y) {
  return sights[std::int64_t{y << plane.shift_y} * width + (x << plane.shift_x)];
}

/// Over a plane: the light, with a hole wherever a thing covered the last frame.
struct Hide {
  Plane plane;
  int width;
  const float* light;
  const Sight* sights;
  float* uncovered;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    const float own = light[at];
    const bool is_covered = sight_of(sights, width, plane, x, y) == Sight::covered;
    uncovered[at] = is_covered ? std::numeric_limits<float>::quiet_NaN() : own;
    return 0;
  }
};

/// Over the pixels. Returns 1 for each that moves.
struct Judge {
  int width;
  int height;
  float threshold;
  int settle;
  const float* differences;
  const RowSums* sums;
  std::uint8_t* mask;
  Sight* sights;
  Past* pasts;

  constexpr int operator()(int x, int y) const {
    RowSums sum{};
    for (int offset = -reach; offset <= reach; ++offset) {
      const RowSums row = sums[std::int64_t{std::clamp(y + offset, 0, height - 1)} * width + x];
      sum.votes += row.votes;
      sum.differences += row.differences;
    }
    // With these extra votes of its own, a pixel at a thing's corner just has a majority.
    constexpr int extra = 2 * (side * side / 2 + 1 - (reach + 1) * (reach + 1));
    const std::int64_t at = std::int64_t{y} * width + x;
    const float own = vote(differences[at], pasts[at].usual, threshold);
    const bool moves = sum.votes + extra * own > (side * side + extra) * threshold;
    mask[at] = moves ? 255 : 0;
    sights[at] = follow(pasts[at], sum.differences * (1.0F / (side * side)), moves);
    return moves;
  }

  constexpr Sight follow(Past& past, float mean, bool moves) const {
    constexpr float pace = 1.0F / 8;
    if (!moves && mean - past.usual < 0.75F * threshold) {
      past.usual += pace * (mean - past.usual);
      past.frames = past.frames > 1 ? past.frames - 1 : 0;
      return Sight::background;
    }
    if (past.frames <= 0) past.standing = mean;
    if (magnitude(mean - past.standing) > threshold + mean / 8) {
      past.frames -= 0.5F;  // What passes by says less against it than the old background does.
      return Sight::covered;
    }
    past.standing += pace * (mean - past.standing);
    return ++past.frames >= settle && settle > 0 ? Sight::settled : Sight::covered;
  }
};

}  // namespace gapless::frame_steps
