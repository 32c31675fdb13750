// The first lines of a CSV file under one delimiter, and how each compares with the data below.
#pragma once

#include <string_view>
#include <vector>

#include "io/csv_syntax.hpp"
#include "io/input.hpp"

namespace gapless {

enum class FieldKind : char { empty, hole, number, word };

/// By its first letters, so that a timestamp or a number in any notation is a number.
FieldKind kind_of_field(std::string_view text);

struct HeadLine {
  std::string_view text;
  const char* next = nullptr;  ///< Past its line end.
  std::vector<FieldKind> kinds;
  std::size_t used = 0;  ///< Its fields without the empty ones at the end.
  bool has_hash = false;
  bool follows_blank = false;
  bool has_stray_quote = false;
  bool lacks_corner = false;  ///< `kinds` then starts with an empty one.

  bool fits = false;     ///< It has the table's fields, but for trailing separators.
  bool is_full = false;  ///< It has something over most columns of data, as a title has not.
  int words = 0;         ///< Over columns of numbers.
  int numbers = 0;       ///< Likewise.
  int known_names = 0;   ///< Such as "time" and "source".

  [[nodiscard]] bool is_like_header() const {
    if (!fits || !is_full) return false;
    return words > numbers || (words > 0 && known_names > 0) || (numbers == 0 && known_names > 1);
  }
};

struct HeadLines {
  std::vector<HeadLine> lines;  ///< Without blank lines and empty rows.
  std::size_t width = 1;        ///< Of most lines that have a delimiter.
  std::vector<bool> is_numeric;
};

HeadLines read_head_lines(const Input& input, std::string_view text, const Dialect& dialect);

}  // namespace gapless
