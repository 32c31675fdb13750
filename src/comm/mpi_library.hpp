#pragma once

#include "comm/world.hpp"

namespace gapless {

/// What the MPI module offers; see `Module`.
struct MpiLibrary {
  const char* version;
  World& (*world)();
};

}  // namespace gapless

extern "C" [[gnu::visibility("default")]] const gapless::MpiLibrary* gapless_mpi_library();
