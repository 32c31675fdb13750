#include "federation/group.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "crypto/keys.hpp"
#include "table/text.hpp"

namespace gapless::federation {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorKind::bad_input, message);
}

crypto::Block key_of(const Owner& owner) {
  const std::optional<crypto::Block> key = crypto::block_from_hex(owner.key);
  if (!key) refuse("the key of " + owner.name + " is not 64 hexadecimal digits");
  return *key;
}

/// The same for all spellings of one key: X25519 ignores the top bit and any part of low order.
crypto::Block canonical(const crypto::Block& key) {
  return shared_secret(crypto::Block{}, key);
}

std::string fingerprint_of(const std::vector<Owner>& owners) {
  std::string listed;
  for (const Owner& owner : owners) listed += owner.name + " " + owner.key + "\n";
  const std::string digits = crypto::to_hex(
      crypto::digest({crypto::bytes_of("gapless group 1"), crypto::bytes_of(listed)}));
  std::string fingerprint = digits.substr(0, 8);
  for (std::size_t at = 8; at < digits.size(); at += 8) fingerprint += "-" + digits.substr(at, 8);
  return fingerprint;
}

}  // namespace

crypto::Block shared_secret(const crypto::Block& secret, const crypto::Block& key) {
  const std::optional<crypto::Block> shared = crypto::agree(secret, key);
  if (!shared) refuse("the key " + crypto::to_hex(key) + " has a low order, and hides nothing");
  return *shared;
}

void check_owner(const Owner& owner) {
  // Names that only look alike would defeat a reading of the list.
  const auto is_plain = [](char letter) {
    return is_digit(letter) || (lower_case(letter) >= 'a' && lower_case(letter) <= 'z') ||
           std::string_view("._-@").find(letter) != std::string_view::npos;
  };
  if (owner.name.empty() || owner.name.size() > 64 || !std::ranges::all_of(owner.name, is_plain)) {
    refuse("the name " + excerpt(owner.name) +
           " must be 1 to 64 ASCII letters, digits or any of . _ - @");
  }
  canonical(key_of(owner));
}

Group group_of(std::vector<Owner> owners) {
  if (owners.size() < least_owners || owners.size() > most_owners) {
    refuse(fmt::format("a group takes {} to {} owners, and this one has {}", least_owners,
                       most_owners, owners.size()));
  }
  std::ranges::sort(owners, {}, &Owner::name);
  std::map<crypto::Block, std::string> holders;
  for (Owner& owner : owners) {
    check_owner(owner);
    owner.key = lower_case(owner.key);
    const auto [holder, is_new] = holders.emplace(canonical(key_of(owner)), owner.name);
    if (is_new) continue;
    refuse(holder->second == owner.name
               ? owner.name + " is listed twice"
               : holder->second + " and " + owner.name + " have one key; each needs an identity");
  }
  const auto namesake = std::ranges::adjacent_find(owners, {}, &Owner::name);
  if (namesake != owners.end()) {
    refuse("two owners are named " + namesake->name +
           "; one needs an identity with another --name");
  }
  std::string fingerprint = fingerprint_of(owners);
  return {std::move(owners), std::move(fingerprint)};
}

Membership::Membership(Group its_group, const crypto::Block& own_secret)
    : group(std::move(its_group)), secret(own_secret) {
  for (const Owner& owner : group.owners) keys.push_back(key_of(owner));
  seat = static_cast<int>(std::ranges::find(keys, crypto::public_key_of(secret)) - keys.begin());
  if (seat == std::ssize(keys)) {
    refuse("this identity is not in the group; make the group again with its public part");
  }
}

std::string Membership::names_of(const std::vector<int>& seats) const {
  std::string names;
  for (std::size_t at = 0; at < seats.size(); ++at) {
    if (at > 0) names += at + 1 < seats.size() ? ", " : " and ";
    names += group.owners.at(seats[at]).name;
  }
  return names;
}

}  // namespace gapless::federation
