#pragma once

#include <cstdlib>
#include <filesystem>

namespace gapless::testing {

/// The folder of data sets that may not be copied into the project. It need not exist.
inline std::filesystem::path public_data() {
  const char* named = std::getenv("GAPLESS_DATA");
  return named != nullptr ? named : PUBLIC_DATA;
}

}  // namespace gapless::testing
