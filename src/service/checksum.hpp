#pragma once

#include <cstdint>

#include "crypto/bytes.hpp"

namespace gapless::service {

/// The CRC-32 of zlib, continued from that of the bytes before, which is 0 for none.
std::uint32_t crc32_after(std::uint32_t before, crypto::Bytes bytes);

}  // namespace gapless::service
