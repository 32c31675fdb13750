#pragma once

#include <string_view>

#include "pictures/decoded.hpp"

namespace gapless {

/// Whether the bytes start as a PGM or PPM image does, in text or binary.
bool is_netpbm(std::string_view bytes);

/// The first image of the file, scaled so that its white is 255.
Decoded decode_netpbm(std::string_view bytes);

}  // namespace gapless
