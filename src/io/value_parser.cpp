#include "io/value_parser.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/column_names.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

bool has_digit_separator(std::string_view text) {
  return !text.empty() && is_digit(text.back()) && text.find(',') != std::string_view::npos &&
         text.find_first_not_of("0123456789,.+-eE") == std::string_view::npos;
}

/// As spreadsheets and ledgers write negatives: with a typographic sign, "(5)" or "5-".
bool has_unusual_minus(std::string_view text) {
  constexpr std::string_view minus_sign = "\xe2\x88\x92";
  if (text.starts_with(minus_sign)) return parse_number(text.substr(minus_sign.size())).has_value();
  const bool is_bracketed = text.starts_with('(') && text.ends_with(')');
  return (is_bracketed || text.ends_with('-')) &&
         parse_number(text.substr(is_bracketed, text.size() - 1 - is_bracketed));
}

}  // namespace

ValueParser::ValueParser(const std::vector<std::string>& missing)
    : spellings_{"na", "null", "n/a", "none", "nil", "-", "?", "#n/a", "<na>", "\\n", "undefined"} {
  for (const std::string& entry : missing) {
    if (const auto number = parse_number(trim(entry))) {
      markers_.push_back(*number);
    } else {
      spellings_.push_back(lower_case(trim(entry)));
    }
  }
}

std::optional<double> ValueParser::parse(std::string_view text) const {
  text = trim(text);
  if (text.empty()) return hole<>;
  if (const auto number = parse_number(text)) {
    const double value = screen(*number);
    return std::isinf(value) ? std::nullopt : std::optional(value);
  }
  const bool is_hole = std::ranges::any_of(spellings_, [&](const std::string& spelling) {
    return std::ranges::equal(text, spelling, {}, [](char letter) { return lower_case(letter); });
  });
  return is_hole ? std::optional(hole<>) : std::nullopt;
}

void reject_value(const Input& input, std::string_view text, std::string_view whose) {
  if (names_value(text)) {
    input.reject(text.data(), "looks like the header; remove the lines above it");
  }
  const std::string shown = excerpt(text);
  if (has_digit_separator(text) || has_unusual_minus(text)) {
    input.reject(text.data(),
                 fmt::format("{} in {} is not a plain number; write numbers as -1234.5, with a "
                             "decimal point and no thousands separator",
                             shown, whose));
  }
  input.reject(text.data(),
               fmt::format("{} in {} is {}; correct it, or add --missing {} to read it as a hole",
                           shown, whose, parse_number(text) ? "infinite" : "not a number", shown));
}

bool resembles_number(std::string_view text) {
  const auto number = parse_number(text);
  return has_digit_separator(text) || has_unusual_minus(text) || (number && !is_digit(text.back()));
}

}  // namespace gapless
