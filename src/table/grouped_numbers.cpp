#include "table/grouped_numbers.hpp"

#include <algorithm>

#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

/// The thousands separator that `text` starts with, if any.
std::string_view group_mark(std::string_view text, std::optional<char> decimal_mark) {
  if (decimal_mark && text.starts_with(decimal_mark == '.' ? ',' : '.')) return text.substr(0, 1);
  // Then the no-break, narrow and thin spaces, and the curly apostrophe.
  for (const std::string_view mark :
       {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99"}) {
    if (text.starts_with(mark)) return mark;
  }
  return {};
}

/// Moves the digits before the decimal mark from `text` to `plain`. False if they are in groups
/// that nobody writes. In India all groups but the last have two digits.
bool take_whole_part(std::string_view& text, std::optional<char> decimal_mark, std::string& plain) {
  const auto take_digits = [&] {
    const std::size_t count = leading_digits(text);
    plain += text.substr(0, count);
    text.remove_prefix(count);
    return count;
  };
  const bool has_leading_zero = text.starts_with('0');
  const std::size_t first = take_digits();
  const std::string_view mark = group_mark(text, decimal_mark);
  if (mark.empty()) return true;
  std::size_t middle = 0;
  for (;;) {
    text.remove_prefix(mark.size());
    const std::size_t digits = take_digits();
    if (!text.starts_with(mark)) {
      return digits == 3 && first >= 1 && first <= (middle == 2 ? 2 : 3) && !has_leading_zero;
    }
    if (middle == 0) middle = digits == 2 && mark == "," ? 2 : 3;
    if (digits != middle) return false;
  }
}

}  // namespace

std::optional<std::string> plain_number(std::string_view text, std::optional<char> decimal_mark) {
  std::string plain;
  if (text.starts_with(typographic_minus) || text.starts_with('-') || text.starts_with('+')) {
    if (text[0] != '+') plain = "-";
    text.remove_prefix(text.starts_with(typographic_minus) ? typographic_minus.size() : 1);
  }
  const char mark = decimal_mark.value_or('.');
  if (text.empty() || (!is_digit(text[0]) && text[0] != mark)) return std::nullopt;
  if (!take_whole_part(text, decimal_mark, plain)) return std::nullopt;
  if (text.starts_with(mark)) {
    plain += '.';
    text.remove_prefix(1);
  }
  plain += text;
  if (text.find('.') != std::string_view::npos || !parse_number(plain)) return std::nullopt;
  return plain;
}

std::optional<double> parse_grouped(std::string_view text, std::optional<char> decimal_mark) {
  const std::optional<double> number = parse_number(text);
  if (number && (decimal_mark != ',' || text.find('.') == std::string_view::npos)) return number;
  const auto plain = plain_number(text, decimal_mark);
  return plain ? parse_number(*plain) : std::nullopt;
}

}  // namespace gapless
