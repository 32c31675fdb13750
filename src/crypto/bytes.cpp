#include "crypto/bytes.hpp"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <sys/random.h>

#include <charconv>
#include <cstdint>
#include <memory>

#include "core/descriptor.hpp"
#include "gapless/error.hpp"

namespace gapless::crypto {

void fill_randomly(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::getrandom(bytes.data(), bytes.size(), 0);
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno != EINTR) {
      throw Error(ErrorKind::system, "the system's random source failed: " + last_system_error());
    }
  }
}

Block random_block() {
  Block block;
  fill_randomly(block);
  return block;
}

Block digest(std::initializer_list<Bytes> pieces) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free);
  bool succeeded = state && EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr) == 1;
  for (const Bytes piece : pieces) {
    const std::uint64_t size = piece.size();
    succeeded = succeeded && EVP_DigestUpdate(state.get(), &size, sizeof size) == 1 &&
                EVP_DigestUpdate(state.get(), piece.data(), size) == 1;
  }
  Block block;
  auto* to = reinterpret_cast<unsigned char*>(block.data());
  require_success(succeeded && EVP_DigestFinal_ex(state.get(), to, nullptr) == 1, "SHA-256");
  return block;
}

bool are_equal(const Block& first, const Block& second) {
  return CRYPTO_memcmp(first.data(), second.data(), first.size()) == 0;
}

std::string to_hex(Bytes bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::byte byte : bytes) {
    text += digits[std::to_integer<int>(byte) / 16];
    text += digits[std::to_integer<int>(byte) % 16];
  }
  return text;
}

std::optional<Block> block_from_hex(std::string_view text) {
  Block block;
  if (text.size() != 2 * block.size()) return std::nullopt;
  for (std::size_t place = 0; place < block.size(); ++place) {
    const char* pair = text.data() + 2 * place;
    unsigned char value = 0;
    if (std::from_chars(pair, pair + 2, value, 16).ptr != pair + 2) return std::nullopt;
    block[place] = std::byte{value};
  }
  return block;
}

void require_success(bool succeeded, std::string_view action) {
  if (succeeded) return;
  throw Error(ErrorKind::system, std::string(action) + " failed: " + take_failure_reason());
}

std::string take_failure_reason() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "OpenSSL gives no reason";
}

}  // namespace gapless::crypto
