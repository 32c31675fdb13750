#pragma once

#include <string>
#include <vector>

#include "request.hpp"

namespace gapless::cli {

/// Throws, before any long work, if an output would replace an input or another output, or has no
/// folder to go to.
void check_paths(const Request& request, std::vector<std::string> other_inputs);

/// For `check_paths`, where frames are written. Their folders are checked when they are made.
Request without_folders(Request request);

/// As messages call it.
std::string input_name(const std::string& path);

/// Those that are named.
std::vector<std::string> output_paths(const Paths& paths);

bool writes_to_stdout(const Paths& paths);

}  // namespace gapless::cli
