// Where the samples of an image lie.
#pragma once

#include <cstdint>

#include "gapless/image.hpp"

namespace gapless {

/// One of an image's colours. Each sample covers `1 << shift` pixels in each direction.
struct Plane {
  std::int64_t first = 0;
  int step = 1;
  int width = 0;
  int height = 0;
  int shift_x = 0;
  int shift_y = 0;
  int black = 0;  ///< The sample where there is no light.
  bool is_chroma = false;

  [[nodiscard]] constexpr std::int64_t at(int column, int row) const {
    return first + (std::int64_t{row} * width + column) * step;
  }
  [[nodiscard]] constexpr std::int64_t of_pixel(int x, int y) const {
    return at(x >> shift_x, y >> shift_y);
  }
};

struct Planes {
  constexpr explicit Planes(const ImageShape& shape)
      : width(shape.width), height(shape.height), count(shape.pixels == Pixels::grey ? 1 : 3) {
    const Pixels kind = shape.pixels;
    const int across =
        kind == Pixels::yuv411 ? 2 : kind == Pixels::yuv422 || kind == Pixels::yuv420;
    const int down = kind == Pixels::yuv420;
    for (int index = 0; index < count; ++index) {
      Plane& plane = of[index];
      if (kind == Pixels::rgb) {
        plane = {index, 3, width, height};
      } else if (index == 0) {
        plane = {0, 1, width, height, 0, 0, shape.is_full_range ? 0 : 16};
      } else {
        const int columns = ((width - 1) >> across) + 1;
        plane = {samples, 1, columns, ((height - 1) >> down) + 1, across, down, 128, true};
      }
      samples += std::int64_t{plane.width} * plane.height;
    }
  }

  [[nodiscard]] constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }

  int width;
  int height;
  int count;
  std::int64_t samples = 0;
  Plane of[3];
};

/// The nearest sample.
constexpr std::uint8_t to_sample(float level) {
  const float rounded = level + 0.5F;
  return static_cast<std::uint8_t>(rounded > 0 ? rounded < 255 ? rounded : 255 : 0);
}

}  // namespace gapless
