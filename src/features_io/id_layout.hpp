// How a text spells its pairs of ids, as its first lines show.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace gapless {

using IdFields = std::vector<std::string_view>;

struct IdLayout {
  std::string_view text;  ///< What follows the header.
  char delimiter = ' ';   ///< A space stands for any run of blanks.
  std::size_t from_column = 0;
  std::size_t to_column = 1;
  std::vector<std::string> names;     ///< Of those two columns; empty without a header.
  bool has_doubtful_columns = false;  ///< No header says which of several hold the ids.

  /// The next line of `rest` that is neither blank nor a comment; empty at the end.
  static std::string_view take_line(std::string_view& rest);
  void split(std::string_view line, IdFields& fields) const;
};

/// Rejects other formats of graphs, and tables of values.
IdLayout guess_id_layout(const Input& input);

}  // namespace gapless
