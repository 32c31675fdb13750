// Between a frame's samples and the solver. That sees a sample as its light, which is 0 for black
// and about 1 for white; so a change of lighting scales it. Differences are in levels, of which
// white has 255.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/planes.hpp"

namespace gapless::frame_steps {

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

}  // namespace gapless::frame_steps
