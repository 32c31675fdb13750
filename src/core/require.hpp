#pragma once

#include <string>

#include "gapless/error.hpp"

namespace gapless {

/// Refuses an option, with `message`, unless `holds`.
inline void require_option(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorKind::bad_option, message);
}

/// Refuses an input, with `message`, unless `holds`.
inline void require_input(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorKind::bad_input, message);
}

}  // namespace gapless
