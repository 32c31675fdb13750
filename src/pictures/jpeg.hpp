#pragma once

#include <string_view>

#include "pictures/decoded.hpp"

namespace gapless {

/// Grey or RGB, as it is stored: a note that the camera was turned is ignored.
Decoded decode_jpeg(std::string_view bytes);

}  // namespace gapless
