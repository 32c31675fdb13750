// Files whose separators vary, such as aligned columns, get a copy in which they do not. It has
// the same lines and the same length, so that one fast reader serves all files.
#pragma once

#include <string>
#include <string_view>

#include "io/csv_syntax.hpp"
#include "io/input.hpp"

namespace gapless {

/// How spaces separate fields.
struct Spacing {
  char stand_in = run_of_spaces;
  bool joins_times = false;  ///< The space in "2024-03-01 12:30" separates nothing.
};

/// `lines` with the stand-in for each space that separates two fields. Other spaces stay, as
/// padding.
std::string mark_spaces(std::string_view lines, Spacing spacing);
Input mark_spaces(const Context& context, const Input& input, Spacing spacing);

/// The first CR or LF from `start` on; else the size of `text`.
std::size_t find_line_break(std::string_view text, std::size_t start);
/// How the first lines end. Empty if some do in a CR alone, and others in an LF.
std::string_view find_line_end(std::string_view text);
/// With an LF for each CR that ends a line alone.
Input with_line_feeds(const Context& context, const Input& input);

}  // namespace gapless
