#pragma once

#include <string>
#include <vector>

#include "gapless/loads.hpp"

namespace gapless {

/// What a user must hear about a result whose other fields are complete.
std::vector<std::string> load_warnings(const LoadOptions& options, const Network& network,
                                       const Demand& demand, const LoadResult& result);

}  // namespace gapless
