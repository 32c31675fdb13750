#pragma once

#include <cstdint>
#include <vector>

namespace gapless {

enum class Pixels {
  grey,
  rgb,  ///< Each pixel's three samples lie together.
  // The planes Y, Cb and Cr, one after the other. The last two have their sizes rounded up.
  yuv444,
  yuv422,  ///< Cb and Cr have half the width.
  yuv420,  ///< Half the width and half the height.
  yuv411,  ///< A quarter of the width.
};

struct ImageShape {
  int width = 0;
  int height = 0;
  Pixels pixels = Pixels::grey;
  bool is_full_range = true;  ///< If not, black is 16 and white 235, as in most video. Not for RGB.

  bool operator==(const ImageShape&) const = default;
};

struct Image {
  ImageShape shape;
  std::vector<std::uint8_t> samples;  ///< Row after row from the top, without padding.
};

}  // namespace gapless
