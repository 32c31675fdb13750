// Where the table starts in a CSV file, told from its first lines.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "gapless/files.hpp"
#include "io/csv_syntax.hpp"
#include "io/input.hpp"

namespace gapless {

struct CsvHead {
  /// The header, or the first line of data. It lacks trailing separators that the data lacks.
  std::string_view first;
  const char* after_first = nullptr;
  bool is_header = false;     ///< For certain. If not, the roles of the columns decide.
  bool lacks_corner = false;  ///< The header has no field over the row labels.
  /// The line below `first`, if that names only one column and so may be a title.
  const char* below_title = nullptr;
  /// Lines that are no data wherever they come again: titles, the header, and units.
  std::vector<std::string_view> asides;
  std::vector<std::string_view> units;
  std::size_t surplus = 0;  ///< The trailing separators that a record may have beyond `first`'s.

  std::size_t width = 1;  ///< Of most lines.
  bool has_numbers = false;
  bool starts_with_times = false;  ///< Its first line of data does, with a digit.
  bool is_ragged = false;
  /// How badly the delimiter suits the text: 1 for each title, and more for each ragged line.
  int misfit = 0;
};

/// `text` must have a line that is not blank. `input` is only named in errors.
CsvHead find_head(const Input& input, std::string_view text, const Dialect& dialect,
                  const CsvOptions& options);

}  // namespace gapless
