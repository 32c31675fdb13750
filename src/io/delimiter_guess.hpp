#pragma once

#include <string_view>

#include "gapless/files.hpp"
#include "io/separators.hpp"

namespace gapless {

struct FieldSeparation {
  char delimiter = ',';  ///< For spaces, their stand-in.
  bool joins_times = false;
};

/// The delimiter that the options give, or else the one that cuts the first lines of `text`, a
/// part of `input`, into the best table.
FieldSeparation guess_separation(const Input& input, std::string_view text,
                                 std::string_view line_end, const CsvOptions& options);

}  // namespace gapless
