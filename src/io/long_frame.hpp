#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace gapless {

/// What an export has around its long table, and gets back when that is written.
struct LongFrame {
  /// A line above the header that says something of each column.
  struct Annotation {
    std::string line;
    std::string of_status;  ///< What it says of an added column.
  };

  std::vector<Annotation> annotations;
  /// Columns that an added line takes from the first line of its series.
  std::vector<std::string> carried;
  /// Tables that are only copied, as views into `original`.
  std::vector<std::string_view> other_tables;
  std::optional<Input> original;
};

}  // namespace gapless
