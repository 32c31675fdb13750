#include "io/value_parser.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/column_names.hpp"
#include "io/notes.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

bool has_digit_separator(std::string_view text) {
  const bool is_mistyped = !text.empty() && is_digit(text.back()) && text.find(',') != text.npos &&
                           text.find_first_not_of("0123456789,.+-eE") == std::string_view::npos;
  return is_mistyped || plain_number(text, '.') || plain_number(text, ',');
}

/// As ledgers write negatives: "(5)" or "5-".
bool has_unusual_minus(std::string_view text) {
  const bool is_bracketed = text.starts_with('(') && text.ends_with(')');
  return (is_bracketed || text.ends_with('-')) &&
         has_digit_separator(text.substr(is_bracketed, text.size() - 1 - is_bracketed));
}

/// Such as "12.5 MB/s", "45%" or "$5".
bool has_unit(std::string_view text) {
  const std::size_t begin = text.find_first_of("0123456789");
  if (begin == std::string_view::npos) return false;
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const bool is_word = std::ranges::any_of(text.substr(0, begin), [](char letter) {
    return lower_case(letter) >= 'a' && lower_case(letter) <= 'z';
  });
  const std::string_view unit = text.substr(end);
  const bool is_set_apart = unit.empty() ? begin > 0 : unit == "%" || unit.starts_with(' ');
  return !is_word && is_set_apart && has_digit_separator(text.substr(begin, end - begin));
}

}  // namespace

ValueParser::ValueParser(const std::vector<std::string>& missing, std::optional<char> decimal_mark)
    : spellings_{"na", "null", "n/a", "none", "nil", "-", "?", "#n/a", "<na>", "\\n", "undefined"},
      decimal_mark_(decimal_mark) {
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
  if (const auto number = parse_grouped(text, decimal_mark_)) {
    const double value = screen(*number);
    return std::isinf(value) ? std::nullopt : std::optional(value);
  }
  const bool is_hole = std::ranges::any_of(spellings_, [&](const std::string& spelling) {
    return std::ranges::equal(text, spelling, {}, [](char letter) { return lower_case(letter); });
  });
  return is_hole ? std::optional(hole<>) : std::nullopt;
}

bool is_like_address(std::string_view text) {
  return std::ranges::count(text, '.') == 3 && text.find(',') == std::string_view::npos;
}

std::string number_advice(std::string_view text) {
  const bool with_point = plain_number(text, '.').has_value();
  if (with_point != plain_number(text, ',').has_value()) {
    return fmt::format(
        "it has a decimal {0}, unlike the others; write all numbers alike, or give "
        "--decimal {0}",
        with_point ? "point" : "comma");
  }
  if (with_point && text.find(',') != std::string_view::npos) {
    return "its comma may mark thousands or decimals; give --decimal point or --decimal comma";
  }
  if (has_unit(text)) {
    return "write numbers without units; in Grafana, turn off \"Formatted data\" and export again";
  }
  const bool is_mistyped = !with_point && (has_digit_separator(text) || has_unusual_minus(text));
  return is_mistyped ? "write numbers as -1234.5" : "";
}

void reject_value(const Input& input, std::string_view text, std::string_view whose) {
  if (names_value(text) || names_time(text)) {
    input.reject(text.data(), "looks like the header; pass over the lines above it with --skip");
  }
  const std::string shown = excerpt(text);
  if (const std::string advice = number_advice(trim(text)); !advice.empty()) {
    input.reject(text.data(),
                 fmt::format("{} in {} is not a plain number: {}", shown, whose, advice));
  }
  const std::string hole_text(trim(text));
  throw Doubt(input.locate(text.data()),
              fmt::format("{} in {} is {}; correct it, or add --missing {} to read it as a hole",
                          shown, whose, parse_number(text) ? "infinite" : "not a number", shown),
              {{"--missing", hole_text},
               [hole_text](ReadOptions& read) { read.missing.push_back(hole_text); }});
}

bool resembles_number(std::string_view text) {
  return !is_like_address(text) &&
         (has_digit_separator(text) || has_unusual_minus(text) || parse_number(text));
}

}  // namespace gapless
