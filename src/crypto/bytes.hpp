// Secrets and digests. All cryptography is OpenSSL's.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gapless::crypto {

using Bytes = std::span<const std::byte>;
using Block = std::array<std::byte, 32>;

inline Bytes bytes_of(std::string_view text) {
  return std::as_bytes(std::span(text));
}

/// From the system's random source, whatever the seed.
void fill_randomly(std::span<std::byte> bytes);
Block random_block();

/// SHA-256 of the pieces, each preceded by its length, so that no two lists run together.
Block digest(std::initializer_list<Bytes> pieces);

/// Takes a time that does not depend on where they differ.
bool are_equal(const Block& first, const Block& second);

std::string to_hex(Bytes bytes);
/// Nothing unless `text` is 64 hexadecimal digits.
std::optional<Block> block_from_hex(std::string_view text);

/// Throws, with OpenSSL's reason, unless one of its calls succeeded.
void require_success(bool succeeded, std::string_view action);
/// The oldest reason that OpenSSL holds for this thread; it forgets the others.
std::string take_failure_reason();

}  // namespace gapless::crypto
