#pragma once

#include <string>
#include <vector>

#include "request.hpp"

namespace gapless::cli {

/// Sends the table to standard output if nothing else is asked for. Throws, before any long work,
/// if an output would replace an input or another output, or has no folder to go to.
void settle_paths(Request& request);

/// Those that are named.
std::vector<std::string> output_paths(const Paths& paths);

bool writes_to_stdout(const Paths& paths);

}  // namespace gapless::cli
