#include "crypto/keys.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace gapless::crypto {
namespace {

Block block(std::string_view digits) {
  return block_from_hex(digits).value_or(Block{});
}

std::vector<std::byte> counting(int first, int count) {
  std::vector<std::byte> bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(first++);
  return bytes;
}

TEST(Keys, X25519GivesTheVectorsOfRfc7748) {
  const Block alice = block("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
  const Block bob = block("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
  EXPECT_EQ(to_hex(public_key_of(alice)),
            "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
  EXPECT_EQ(to_hex(public_key_of(bob)),
            "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f");
  const Block shared = block("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
  EXPECT_EQ(agree(alice, public_key_of(bob)), shared);
  EXPECT_EQ(agree(bob, public_key_of(alice)), shared);
}

TEST(Keys, KeysOfLowOrderAgreeOnNothing) {
  for (const Block& key :
       {Block{}, Block{std::byte{1}},
        block("e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800")}) {
    EXPECT_FALSE(agree(random_block(), key));
  }
}

TEST(Keys, HkdfGivesTheVectorOfRfc5869) {
  const std::vector<std::byte> material(22, std::byte{0x0b});
  EXPECT_EQ(to_hex(derive(counting(0, 13), material, counting(0xf0, 10))),
            "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf");
}

TEST(Keys, ChaCha20GivesTheVectorOfRfc8439) {
  const Block key = block(to_hex(counting(0, 32)));
  Nonce nonce{};
  nonce[3] = std::byte{0x09};
  nonce[7] = std::byte{0x4a};
  std::vector<std::byte> stream(64, std::byte{0xff});
  fill_with_stream(key, nonce, 1, stream);
  EXPECT_EQ(to_hex(stream),
            "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
            "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e");
}

}  // namespace
}  // namespace gapless::crypto
