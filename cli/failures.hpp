#pragma once

#include <string>
#include <vector>

#include "gapless/network.hpp"

namespace gapless::cli {

/// The links that the values of --fail name, in rising order: "A,B" is both directions, "A->B" is
/// one, and "A" is every link of that node.
std::vector<std::int32_t> failed_links(const Network& network,
                                       const std::vector<std::string>& failures);

}  // namespace gapless::cli
