#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gapless/feature_files.hpp"

namespace gapless {

/// All that one kind of input has.
std::vector<std::string> feature_names(Structure structure);

/// Refuses a name that no kind of input has.
void check_feature_names(const std::vector<std::string>& only);
/// Those among `only` that one kind of input has.
std::vector<std::string> names_for(Structure structure, std::vector<std::string> only);

/// Such as "3x4x2".
std::string spelled_sizes(const std::vector<std::int64_t>& sizes, std::string_view between);

}  // namespace gapless
