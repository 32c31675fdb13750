#pragma once

#include "command.hpp"

namespace gapless::cli {

/// Those that make the files which `federate` needs.
Commands group_commands();

}  // namespace gapless::cli
