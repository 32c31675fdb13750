// The two ways to run a command.
#pragma once

#include <string>
#include <vector>

#include "outcome.hpp"

namespace gapless::cli {

/// As a program, which prints, catches signals and gives an exit status.
int run_program(int count, const char* const* arguments);

/// As a function, which prints nothing and throws. `request` brings callbacks and what is held.
Outcome call_command(const std::vector<std::string>& arguments, Request request);

}  // namespace gapless::cli
