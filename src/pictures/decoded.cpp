#include "pictures/decoded.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gapless/error.hpp"
#include "kernels/planes.hpp"

namespace gapless {

void reject_image(const std::string& cause) {
  throw Error(ErrorKind::bad_input, cause);
}

ImageShape checked_shape(std::int64_t width, std::int64_t height, Pixels pixels) {
  constexpr std::int64_t most_pixels = 1 << 26;
  if (std::min(width, height) < 1 || width > most_pixels / height) {
    reject_image(fmt::format(
        "a size of {} x {} cannot be used; a frame has from 1 pixel to as many as 8192 x 8192",
        width, height));
  }
  return {static_cast<int>(width), static_cast<int>(height), pixels};
}

Image blank_image(const ImageShape& shape) {
  return {shape, std::vector<std::uint8_t>(Planes(shape).samples)};
}

std::string size_text(const ImageShape& shape) {
  return fmt::format("{} x {}", shape.width, shape.height);
}

}  // namespace gapless
