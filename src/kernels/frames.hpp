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
  float background;
};

/// Over a grid of probes, spread evenly on the frame.
struct TakeProbes {
  Plane plane;  ///< The first.
  int columns;
  int rows;
  const float* differences;
  const float* clean;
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
        sum.background += levels * clean[plane.at(x, y)];
      }
    }
    const auto count = static_cast<float>((right - left) * (bottom - top));
    probes[row * columns + column] = {sum.difference / count, sum.background / count};
    return 0;
  }
};

/// A difference counts for at most twice the threshold, so that a bright thing gets no halo.
constexpr float vote(float difference, float threshold) {
  return difference < 2 * threshold ? difference : 2 * threshold;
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
  RowSums* sums;

  constexpr int operator()(int x, int y) const {
    const std::int64_t row = std::int64_t{y} * width;
    RowSums sum{};
    for (int offset = -reach; offset <= reach; ++offset) {
      const float difference = differences[row + std::clamp(x + offset, 0, width - 1)];
      sum.votes += vote(difference, threshold);
      sum.differences += difference;
    }
    sums[row + x] = sum;
    return 0;
  }
};

/// How long a pixel has differed from the background, and by how much.
struct alignas(8) Standing {
  float difference;
  /// Frames with about that difference, less those without: so what passes by only delays it.
  int frames;
};

/// Over the pixels. Returns 1 for each that moves.
struct Judge {
  int width;
  int height;
  float threshold;
  const float* differences;
  const RowSums* sums;
  std::uint8_t* mask;
  std::uint8_t* is_covered;  ///< Whether a thing is on the pixel or near it.
  Standing* standings;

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
    const bool moves =
        sum.votes + extra * vote(differences[at], threshold) > (side * side + extra) * threshold;
    const float mean = sum.differences * (1.0F / (side * side));
    const bool covered = moves || mean > 0.75F * threshold;
    mask[at] = moves ? 255 : 0;
    is_covered[at] = covered;
    standings[at] = followed(standings[at], mean, covered);
    return moves;
  }

  [[nodiscard]] constexpr Standing followed(Standing old, float mean, bool covered) const {
    if (old.frames == 0) return {mean, covered};
    const float change = mean - old.difference;
    if (!covered || magnitude(change) > threshold + mean / 8)
      return {old.difference, old.frames - 1};
    return {old.difference + change / 8, std::min(old.frames, 1 << 30) + 1};
  }
};

/// Over a plane. One column becomes the frame, with the background where a thing covers it. The
/// others move a part of the way to what is seen, and all the way where a thing has settled.
struct Renew {
  Plane plane;
  int width;
  std::int64_t length;
  int count;
  int replaced;
  int settle;
  const float* light;
  const float* clean;
  const std::uint8_t* is_covered;
  const Standing* standings;
  float* columns;

  constexpr int operator()(int x, int y) const {
    constexpr float pace = 0.25F;
    const std::int64_t at = plane.at(x, y);
    const std::int64_t pixel = std::int64_t{y << plane.shift_y} * width + (x << plane.shift_x);
    const bool is_seen = is_covered[pixel] == 0;
    const bool has_settled = !is_seen && settle > 0 && standings[pixel].frames >= settle;
    const float move = (has_settled ? 1 : is_seen ? pace : 0) * (light[at] - clean[at]);
    if (move != 0) {
      for (int column = 0; column < count; ++column) columns[column * length + at] += move;
    }
    columns[replaced * length + at] = is_seen || has_settled ? light[at] : clean[at];
    return 0;
  }
};

/// Over a plane, for each column in turn: a sum of the `rank` factors that each sample has.
struct Combine {
  Plane plane;
  int rank;
  const float* factors;
  const float* weights;
  float* column;

  constexpr int operator()(int x, int y) const {
    const std::int64_t at = plane.at(x, y);
    float sum = 0;
    for (int index = 0; index < rank; ++index) sum += factors[at * rank + index] * weights[index];
    column[at] = sum;
    return 0;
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
