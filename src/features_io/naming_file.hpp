#pragma once

#include <string>

#include "gapless/error.hpp"

namespace gapless {

/// Adds the name of a file to what `work` says against its contents.
template <class Work>
void naming_file(const std::string& name, const Work& work) try {
  work();
} catch (const Error& error) {
  if (error.kind() != ErrorKind::bad_input) throw;
  throw Error(error.kind(), name + ": " + error.what());
}

}  // namespace gapless
