#pragma once

#include <filesystem>
#include <string>

#include "table/text.hpp"

namespace gapless {

/// In lower case and before any ".gz": ".csv" for "Day.CSV.gz".
inline std::string ending_of(const std::string& path) {
  const std::filesystem::path lower = lower_case(path);
  return (lower.extension() == ".gz" ? lower.stem() : lower).extension();
}

}  // namespace gapless
