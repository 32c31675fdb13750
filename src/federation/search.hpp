#pragma once

#include "federation/own_columns.hpp"
#include "federation/round.hpp"

namespace gapless::federation {

/// The most numbers that a message may come to hold.
std::int64_t longest_message(std::int64_t rows, const FillOptions& options);

/// All of one owner's rounds: it searches with the others for the rank and ridge that `options`
/// leave open, and then fits all cells.
JointFit fit_together(const OwnColumns& columns, const FillOptions& options, Gathering& gathering);

}  // namespace gapless::federation
