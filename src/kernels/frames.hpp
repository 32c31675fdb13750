// The work on each pixel of a video frame. A step is written once, and each back end supplies the
// loop. The solver sees a sample as its light, which is 0 for black and about 1 for white; so a
// change of lighting scales it. Differences are in levels, of which white has 255.
#pragma once

#include <algorithm>
#include <cstdint>
#include <variant>

#include "kernels/planes.hpp"

namespace gapless {
namespace frame_steps {

constexpr float levels = 255;
/// A pixel is judged with the square of neighbours that lie this near.
constexpr int reach = 2;
constexpr int side = 2 * reach + 1;

constexpr float magnitude(float value) {
  return value < 0 ? -value : value;
}

/// Over a plane.
struct TakeLight {
  Plane plane;
  const std::uint8_t* samples;
  float* light;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    light[at] = (samples[at] - plane.black) * (1 / levels);
    return 0;
  }
};

/// Over a plane. The foreground keeps the sign of a change of hue, but not of brightness.
struct Compose {
  Plane plane;
  const float* light;
  const float* clean;
  std::uint8_t* background;
  std::uint8_t* foreground;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    const float rest = light[at] - clean[at];
    background[at] = to_sample(plane.black + levels * clean[at]);
    foreground[at] = to_sample(plane.black + levels * (plane.is_chroma ? rest : magnitude(rest)));
    return 0;
  }
};

/// Over the pixels, for each plane in turn: the largest difference in any of them.
struct Differ {
  Plane plane;
  int width;
  const float* light;
  const float* clean;
  float* differences;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.of_pixel(x, y);
    const float own = levels * magnitude(light[at] - clean[at]);
    float& largest = differences[std::int64_t{y} * width + x];
    largest = plane.first == 0 || own > largest ? own : largest;
    return 0;
  }
};

/// Means over one neighbourhood.
struct Probe {
  float difference;
  float level;
};

/// Over a grid of probes, spread evenly on the frame.
struct TakeProbes {
  Plane plane;  ///< The first.
  int columns;
  int rows;
  const float* differences;
  const float* light;
  Probe* probes;

  constexpr int operator()(int column, int row) const {
    const auto left = static_cast<int>(std::int64_t{column} * plane.width / columns);
    const auto top = static_cast<int>(std::int64_t{row} * plane.height / rows);
    const int right = std::min(left + side, plane.width);
    const int bottom = std::min(top + side, plane.height);
    Probe sum{};
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        sum.difference += differences[std::int64_t{y} * plane.width + x];
        sum.level += levels * light[plane.at(x, y)];
      }
    }
    const auto count = static_cast<float>((right - left) * (bottom - top));
    probes[row * columns + column] = {sum.difference / count, sum.level / count};
    return 0;
  }
};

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

/// Over a plane. One column becomes the frame, with the background where a thing covers it. The
/// others move half the way to what is seen, and all the way where a thing has settled.
struct Renew {
  Plane plane;
  int width;
  std::int64_t length;
  int count;
  int replaced;
  float gain;  ///< Of the frame over the column before the replaced one.
  float threshold;
  const float* light;
  const float* clean;
  const Sight* sights;
  float* columns;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    const Sight sight = sights[std::int64_t{y << plane.shift_y} * width + (x << plane.shift_x)];
    if (sight != Sight::covered && light[at] != clean[at]) {
      const float move = (sight == Sight::settled ? 1 : 0.5F) * (light[at] - clean[at]);
      for (int column = 0; column < count; ++column) columns[column * length + at] += move;
    }
    columns[replaced * length + at] = sight == Sight::covered ? hidden(at) : light[at];
    return 0;
  }

  /// A background keeps a trace of what is before it, which renewals would pile up. So the last
  /// column is carried on, unless the light has clearly changed in more than its strength.
  [[nodiscard]] constexpr float hidden(std::int64_t at) const {
    const float carried = gain * columns[(replaced + count - 1) % count * length + at];
    return levels * magnitude(clean[at] - carried) < threshold ? carried : clean[at];
  }
};

/// Over a plane: columns made of the low-rank part of some frames. Pursuit shrinks that part, and
/// most where traffic hides the ground. So each sample is moved to where most of the frames agree.
struct Combine {
  static constexpr int most_frames = 32;

  Plane plane;
  std::int64_t length;
  int frames;
  int rank;
  int count;
  float leeway;  ///< Residuals agree within this.
  const float* lights;
  const float* factors;  ///< `rank` for each sample.
  const float* weights;  ///< `rank` for each frame.
  float* columns;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    float fits[most_frames]{};
    float residuals[most_frames]{};
    for (int frame = 0; frame < frames; ++frame) {
      for (int index = 0; index < rank; ++index) {
        fits[frame] += factors[at * rank + index] * weights[frame * rank + index];
      }
      residuals[frame] = lights[frame * length + at] - fits[frame];
    }
    Cluster best = around(0, residuals);
    for (int frame = 0; frame < frames && 2 * best.size <= frames; ++frame) {
      if (const Cluster other = around(residuals[frame], residuals); other.size > best.size)
        best = other;
    }
    const float shift = best.size > 2 ? best.sum / best.size : 0;
    for (int column = 0; column < count; ++column) {
      columns[column * length + at] = fits[(2 * column + 1) * frames / (2 * count)] + shift;
    }
    return 0;
  }

  struct Cluster {
    int size;
    float sum;
  };

  [[nodiscard]] constexpr Cluster around(float centre, const float* residuals) const {
    Cluster cluster{};
    for (int frame = 0; frame < frames; ++frame) {
      const bool agrees = magnitude(residuals[frame] - centre) <= leeway;
      cluster.size += agrees;
      cluster.sum += agrees ? residuals[frame] : 0;
    }
    return cluster;
  }
};

using Any = std::variant<TakeLight, Compose, Differ, TakeProbes, SumAcross, Judge, Renew, Combine>;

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
