#include "crypto/keys.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>

#include <algorithm>
#include <memory>

namespace gapless::crypto {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Derivation = std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)>;

const unsigned char* from(Bytes bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* into(std::span<std::byte> bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

Key secret_key(const Block& secret) {
  Key key(EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, nullptr, from(secret), secret.size()),
          EVP_PKEY_free);
  require_success(key != nullptr, "X25519");
  return key;
}

}  // namespace

Block public_key_of(const Block& secret) {
  Block key;
  std::size_t size = key.size();
  require_success(EVP_PKEY_get_raw_public_key(secret_key(secret).get(), into(key), &size) == 1,
                  "X25519");
  return key;
}

std::optional<Block> agree(const Block& secret, const Block& public_key) {
  const Key peer(
      EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, nullptr, from(public_key), public_key.size()),
      EVP_PKEY_free);
  const Derivation state(EVP_PKEY_CTX_new(secret_key(secret).get(), nullptr), EVP_PKEY_CTX_free);
  require_success(peer && state && EVP_PKEY_derive_init(state.get()) == 1 &&
                      EVP_PKEY_derive_set_peer(state.get(), peer.get()) == 1,
                  "X25519");
  Block shared;
  std::size_t size = shared.size();
  // OpenSSL fails where the result is all zeros.
  if (EVP_PKEY_derive(state.get(), into(shared), &size) == 1) return shared;
  ERR_clear_error();
  return std::nullopt;
}

Block derive(Bytes salt, Bytes material, Bytes purpose) {
  const Derivation state(EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nullptr), EVP_PKEY_CTX_free);
  Block key;
  std::size_t size = key.size();
  require_success(
      state && EVP_PKEY_derive_init(state.get()) == 1 &&
          EVP_PKEY_CTX_set_hkdf_md(state.get(), EVP_sha256()) == 1 &&
          EVP_PKEY_CTX_set1_hkdf_salt(state.get(), from(salt), salt.size()) == 1 &&
          EVP_PKEY_CTX_set1_hkdf_key(state.get(), from(material), material.size()) == 1 &&
          EVP_PKEY_CTX_add1_hkdf_info(state.get(), from(purpose), purpose.size()) == 1 &&
          EVP_PKEY_derive(state.get(), into(key), &size) == 1,
      "HKDF");
  return key;
}

void fill_with_stream(const Block& key, const Nonce& nonce, std::uint32_t first_block,
                      std::span<std::byte> bytes) {
  std::array<std::byte, 16> start;
  std::ranges::copy(bytes_of_number(first_block), start.begin());
  std::ranges::copy(nonce, start.begin() + sizeof first_block);
  std::ranges::fill(bytes, std::byte{0});
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> state(EVP_CIPHER_CTX_new(),
                                                                              EVP_CIPHER_CTX_free);
  int size = static_cast<int>(bytes.size());
  require_success(
      state &&
          EVP_EncryptInit_ex(state.get(), EVP_chacha20(), nullptr, from(key), from(start)) == 1 &&
          EVP_EncryptUpdate(state.get(), into(bytes), &size, from(bytes), size) == 1,
      "ChaCha20");
}

}  // namespace gapless::crypto
