#include <gtest/gtest.h>

#include <filesystem>

#include "crypto/bytes.hpp"
#include "crypto/secret_file.hpp"
#include "support/folder.hpp"

namespace gapless::crypto {
namespace {

namespace fs = std::filesystem;

TEST(Secrets, BlocksAreRandomAndSurviveHex) {
  const Block block = random_block();
  EXPECT_FALSE(are_equal(block, random_block()));
  EXPECT_EQ(block_from_hex(to_hex(block)), block);
  EXPECT_FALSE(block_from_hex(to_hex(block).substr(1)));
  EXPECT_FALSE(block_from_hex("g" + to_hex(block).substr(1)));
}

TEST(Secrets, PiecesOfADigestDoNotRunTogether) {
  EXPECT_NE(digest({bytes_of("ab"), bytes_of("c")}), digest({bytes_of("a"), bytes_of("bc")}));
  // SHA-256 of nothing.
  EXPECT_EQ(to_hex(digest({})), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
}

using SecretFile = testing::InFolder;

TEST_F(SecretFile, IsItsOwnersAloneAndNeverReplaced) {
  const std::string path = folder_ / "my.key";
  ASSERT_TRUE(create_secret_file(path, "first"));
  EXPECT_FALSE(create_secret_file(path, "second"));
  EXPECT_EQ(read("my.key"), "first");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files(), 1);
  EXPECT_FALSE(exposure_warning(path));
  fs::permissions(path, fs::perms::others_read, fs::perm_options::add);
  EXPECT_TRUE(exposure_warning(path));
}

}  // namespace
}  // namespace gapless::crypto
