#pragma once

#include <string>
#include <string_view>

#include "pictures/decoded.hpp"

namespace gapless {

/// Grey or RGB. Transparency and gamma are ignored.
Decoded decode_png(std::string_view bytes);

/// Any image but a grey or an RGB one of full range is converted first.
std::string encode_png(const Image& image);

}  // namespace gapless
