#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gapless/feature_files.hpp"

namespace gapless::tns {

struct Header {
  std::string_view body;  ///< All that follows.
  std::vector<std::int64_t> sizes;
  std::optional<std::int64_t> entries;
  const char* place = nullptr;  ///< Where the sizes are given.
};

/// Knows a header by its lines' having other numbers of fields than entries have, or by its words.
Header read_header(std::string_view text, const TnsOptions& options);

}  // namespace gapless::tns
