#pragma once

#include <optional>
#include <string>

#include "gapless/files.hpp"
#include "io/reading.hpp"

namespace gapless {

struct TableFile::Source {
  std::string path;
  Reading reading;  ///< With rows and columns as the file has them.
  /// The table as callers see it, if time runs along the file's columns.
  std::optional<Table> turned;
};

/// Throws if writing to `output` would replace the file at `input`.
void protect_input(const std::string& input, const std::string& output);

}  // namespace gapless
