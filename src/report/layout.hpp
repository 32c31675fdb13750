// Where a picture puts the nodes of a network.
#pragma once

#include <vector>

#include "gapless/context.hpp"
#include "gapless/network.hpp"

namespace gapless::report {

/// Whether at least half of the nodes have a position of their own.
bool has_positions(const Network& network);

/// Places from 0 to 1, with y running down. If the network has positions, the nodes without one go
/// among their neighbours. If not, distances in the picture follow those in hops.
std::vector<Position> lay_out(const Context& context, const Network& network);

}  // namespace gapless::report
