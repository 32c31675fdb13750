#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "crypto/keys.hpp"
#include "federation/group.hpp"

namespace gapless::federation {

/// A new group, as each of its seats knows it.
inline std::vector<Membership> new_members(int count) {
  std::vector<crypto::Block> secrets;
  std::vector<Owner> owners;
  for (int seat = 0; seat < count; ++seat) {
    secrets.push_back(crypto::random_block());
    owners.push_back({"owner" + std::to_string(100 + seat),
                      crypto::to_hex(crypto::public_key_of(secrets.back()))});
  }
  const Group group = group_of(owners);
  std::vector<Membership> members;
  members.reserve(count);
  for (const crypto::Block& secret : secrets) members.emplace_back(group, secret);
  return members;
}

template <class Work>
::testing::AssertionResult fails_with(const std::string& words, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    const bool has_words = std::string(error.what()).find(words) != std::string::npos;
    return ::testing::AssertionResult(has_words) << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace gapless::federation
