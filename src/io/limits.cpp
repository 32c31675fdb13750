#include "io/limits.hpp"

#include <fmt/core.h>

namespace gapless {

bool nests_too_deep(std::string_view json) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size() && depth >= 0 && depth <= deepest_nesting; ++at) {
    const char letter = json[at];
    if (letter == '\\') ++at;
    if (letter == '"') is_in_string = !is_in_string;
    if (!is_in_string && (letter == '[' || letter == '{')) ++depth;
    if (!is_in_string && (letter == ']' || letter == '}')) --depth;
  }
  return depth > deepest_nesting;
}

void check_line_length(const Input& input, std::string_view line) {
  if (line.size() <= longest_line) return;
  input.reject(line.data(),
               fmt::format("is longer than the limit of {} MiB; check that the file is "
                           "text with line ends, or give so wide a table as .npy",
                           longest_line >> 20));
}

void reject_many_fields(const Input& input, std::string_view line) {
  input.reject(line.data(),
               fmt::format("has more fields than the limit of {}; give so wide a table "
                           "with one value on each line",
                           most_fields_in_line));
}

}  // namespace gapless
