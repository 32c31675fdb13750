#pragma once

#include <cstdint>
#include <string>

#include "gapless/network.hpp"

namespace gapless {

/// Such as "link 3 (A -> B)", counting from 1.
std::string name_of_link(const Network& network, std::int64_t link);

/// Throws, naming the link, unless paths can be found; `is_congested` checks the costs under load.
void check_links(const Network& network, bool is_congested);

}  // namespace gapless
