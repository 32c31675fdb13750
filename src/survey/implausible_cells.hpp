#pragma once

#include <vector>

#include "survey/oddities.hpp"
#include "survey/plausible_ranges.hpp"

namespace gapless {

/// The cells of corrupt steps and the wild cells, in the order of `precedes`. Warns of both.
std::vector<Cell> implausible_cells(const Context& context, const Table& table,
                                    const Profile& profile, const PlausibleRanges& ranges,
                                    Warnings& warnings);

}  // namespace gapless
