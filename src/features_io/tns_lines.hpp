#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless::tns {

constexpr bool is_blank(char letter) {
  return letter == ' ' || letter == '\t';
}

constexpr bool starts_comment(char letter) {
  return letter == '#' || letter == '%';
}

/// Takes the next line that is neither blank nor a comment off `text`. Empty at the end.
inline std::string_view take_line(std::string_view& text) {
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    const std::string_view line = trim(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
    if (!line.empty() && !starts_comment(line.front())) return line;
  }
  return {};
}

/// Takes the next field off `line`. Empty at its end, or at a comment.
inline std::string_view take_field(std::string_view& line) {
  const auto begin = std::ranges::find_if_not(line, is_blank);
  if (begin == line.end() || starts_comment(*begin)) return {};
  const auto end = std::find_if(begin, line.end(), is_blank);
  line = {end, line.end()};
  return {begin, end};
}

inline std::int64_t count_fields(std::string_view line) {
  std::int64_t count = 0;
  while (!take_field(line).empty()) ++count;
  return count;
}

/// A whole number that is not negative, however it is spelled: NumPy writes 3 as 3.000e+00.
inline std::optional<std::int64_t> parse_count(std::string_view field) {
  if (const auto whole = parse_integer(field)) return *whole >= 0 ? whole : std::nullopt;
  const double number = parse_number(field).value_or(-1);
  if (number < 0 || number >= 0x1p53 || number != std::floor(number)) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

/// The fields of a line, or none unless all are plain digits.
inline std::vector<std::int64_t> counts_in(std::string_view line) {
  std::vector<std::int64_t> counts;
  for (auto field = take_field(line); !field.empty(); field = take_field(line)) {
    const auto count = parse_integer(field);
    if (!count || !is_digit(field.front())) return {};
    counts.push_back(*count);
  }
  return counts;
}

}  // namespace gapless::tns
