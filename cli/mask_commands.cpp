#include "command.hpp"

namespace gapless::cli {

Commands mask_commands() {
  return {};
}

}  // namespace gapless::cli
