// Agreeing on keys, deriving others from them, and stretching one into a stream.
#pragma once

#include <bit>
#include <cstdint>

#include "crypto/bytes.hpp"

namespace gapless::crypto {

static_assert(std::endian::native == std::endian::little, "numbers are hashed and sent as stored");

template <class Number>
Bytes bytes_of_number(const Number& number) {
  return std::as_bytes(std::span(&number, 1));
}

/// X25519 (RFC 7748). Any block is a secret key.
Block public_key_of(const Block& secret);
/// Nothing if `public_key` has a low order, which would make the result the same for any secret.
std::optional<Block> agree(const Block& secret, const Block& public_key);

/// HKDF with SHA-256 (RFC 5869).
Block derive(Bytes salt, Bytes material, Bytes purpose);

using Nonce = std::array<std::byte, 12>;

/// The key stream of ChaCha20 (RFC 8439), from its 64-byte block `first_block` on. Under 2 GiB.
void fill_with_stream(const Block& key, const Nonce& nonce, std::uint32_t first_block,
                      std::span<std::byte> bytes);

}  // namespace gapless::crypto
