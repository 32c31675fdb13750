// A command line for users to copy.
#pragma once

#include <string>
#include <vector>

#include "section.hpp"

namespace gapless::cli {

/// Once `command` is parsed, `given` has its options and their values, but not those of every
/// command.
void keep_given_options(Parser& command, std::vector<std::string>& given);

/// The `fill` of the table at `path`, into a file beside it.
std::vector<std::string> fill_words(const std::string& path,
                                    const std::vector<std::string>& options);

/// One line, in which the shell takes every word as it is.
std::string shell_line(const std::vector<std::string>& line);

}  // namespace gapless::cli
