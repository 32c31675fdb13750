#pragma once

#include <string_view>

namespace gapless::cli {

/// A command line for the end of that command's help.
std::string_view example_of(std::string_view command);

}  // namespace gapless::cli
