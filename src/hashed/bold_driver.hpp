#pragma once

#include <vector>

#include "hashed/part_descent.hpp"

namespace gapless {

/// Runs the epochs, with a rate for each part. An epoch that lowers a part's loss raises its rate
/// a little; any other is rolled back, and the rate halved. Leaves the rows, factors and fallbacks
/// of the results empty.
std::vector<PartFit> drive_boldly(const Context& context, PartDescent& descent,
                                  const LshSgdSettings& settings);

}  // namespace gapless
