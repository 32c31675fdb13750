#include "io/limits.hpp"

#include <fmt/core.h>

#include "io/csv_syntax.hpp"

namespace gapless {

void check_line_length(const Input& input, std::string_view line) {
  if (line.size() <= longest_line) return;
  input.reject(line.data(),
               fmt::format("is longer than the limit of {} MiB; check that the file is "
                           "text with line ends, or give so wide a table as .npy",
                           longest_line >> 20));
}

void check_line_size(const Input& input, std::string_view line, char delimiter) {
  check_line_length(input, line);
  if (line.size() < most_fields_in_line || count_fields(line, delimiter) <= most_fields_in_line)
    return;
  input.reject(line.data(),
               fmt::format("has more fields than the limit of {}; give so wide a table "
                           "as .npy, or with one observation on each line",
                           most_fields_in_line));
}

}  // namespace gapless
