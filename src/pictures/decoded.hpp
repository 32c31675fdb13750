// What the readers of all formats share. Their errors do not name the file; their callers add it.
#pragma once

#include <cstdint>
#include <string>

#include "gapless/image.hpp"

namespace gapless {

struct Decoded {
  Image image;
  bool was_deeper = false;  ///< The file has more than 8 bits in a sample.
};

[[noreturn]] void reject_image(const std::string& cause);

/// Refuses a size that no camera makes, before a damaged header can claim all memory.
ImageShape checked_shape(std::int64_t width, std::int64_t height, Pixels pixels);

/// With every sample zero.
Image blank_image(const ImageShape& shape);

/// Such as "320 x 240".
std::string size_text(const ImageShape& shape);

}  // namespace gapless
