#include "command.hpp"

namespace gapless::cli {

Commands federate_commands() {
  return {};
}

}  // namespace gapless::cli
