#pragma once

#include <string>
#include <string_view>

#include "pictures/decoded.hpp"

namespace gapless {

/// Whether the first bytes of a file are those of a PNG, JPEG, PGM or PPM image.
bool starts_as_image(std::string_view bytes);

/// Tells the format by the content, which may be gzipped. Errors name the file. Any thread may
/// call it.
Decoded read_image(const std::string& path);

}  // namespace gapless
