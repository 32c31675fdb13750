#pragma once

#include "gapless/network.hpp"

namespace gapless {

/// Throws, naming the link, unless paths can be found; `is_congested` checks the costs under load.
void check_links(const Network& network, bool is_congested);

}  // namespace gapless
