#pragma once

#include <string>
#include <vector>

#include "crypto/bytes.hpp"
#include "gapless/federate.hpp"

namespace gapless::federation {

/// With two, either would learn the other's message from the sum.
constexpr int least_owners = 3;
constexpr int most_owners = 128;

/// Throws unless the name is short, plain and printable, and the key is sound.
void check_owner(const Owner& owner);
/// Checks the owners, and gives them their seats in the order of their names.
Group group_of(std::vector<Owner> owners);

/// Throws if `key` has a low order.
crypto::Block shared_secret(const crypto::Block& secret, const crypto::Block& key);

/// One owner's place in a group.
struct Membership {
  /// Throws unless `own_secret` belongs to one of the group's keys.
  Membership(Group its_group, const crypto::Block& own_secret);

  /// Such as "bob and carol".
  [[nodiscard]] std::string names_of(const std::vector<int>& seats) const;

  Group group;
  crypto::Block secret;
  std::vector<crypto::Block> keys;  ///< By seat.
  int seat = 0;
};

/// Faults in these files are `bad_option`s, which tells them from faults in the table.
Membership read_membership(const std::string& group_path, const std::string& identity_path);

}  // namespace gapless::federation
