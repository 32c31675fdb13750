#include "command.hpp"

namespace gapless::cli {

Commands serve_commands() {
  return {};
}

}  // namespace gapless::cli
