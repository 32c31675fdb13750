#pragma once

#include <string>
#include <vector>

namespace gapless {

/// Each timing program defines this, and program.cpp calls it with the arguments after the name.
void run(const std::vector<std::string>& arguments);

}  // namespace gapless
