#pragma once

#include <string>
#include <vector>

#include "gapless/feature_files.hpp"

namespace gapless {

/// The named files, and in the order of their paths those below the named folders that have a known
/// ending. Refuses an output that would replace one, other than the table of an earlier run.
std::vector<std::string> list_feature_inputs(const Context& context, const FeaturePaths& paths,
                                             std::vector<std::string>& warnings);

}  // namespace gapless
