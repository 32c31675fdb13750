// What owners settle before the first round.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "federation/group.hpp"
#include "federation/row_order.hpp"

namespace gapless::federation {

/// What must be the same for all owners, by name. The server sees it.
using Terms = std::map<std::string, std::string>;

Terms terms_of(const Group& group, const RowOrder& order, const FillOptions& options,
               std::uint64_t seed);

/// What an owner brings to one run.
struct Entry {
  crypto::Block nonce{};  ///< Random, and never used again.
  Terms terms;
};

/// The id of the run that the owners' entries make, by seat. It is new, whatever the server says,
/// since it throws unless `own` is among them. It throws too, naming it, if a term differs.
crypto::Block agree_on_run(const Membership& member, const Entry& own,
                           const std::vector<Entry>& entries);

}  // namespace gapless::federation
