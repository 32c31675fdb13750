// The values of options. Each function throws an error that names the option and what it takes.
#pragma once

#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <type_traits>

#include "gapless/context.hpp"
#include "names.hpp"

namespace gapless::cli {

[[noreturn]] void reject_value(std::string_view option, std::string_view text,
                               std::string_view expected);

template <class Number>
Number parse_number(std::string_view option, std::string_view text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end || !std::isfinite(number)) {
    reject_value(option, text, std::is_integral_v<Number> ? "a whole number in range" : "a number");
  }
  return number;
}

/// Such as "fast|normal".
template <class Choice>
std::string list_of() {
  std::string list;
  for (const Named<Choice>& named : names(Choice{})) {
    list.append(list.empty() ? "" : "|").append(named.name);
  }
  return list;
}

template <class Choice>
Choice parse_choice(std::string_view option, std::string_view text) {
  for (const Named<Choice>& named : names(Choice{})) {
    if (named.name == text) return named.choice;
  }
  reject_value(option, text, list_of<Choice>());
}

struct Span {
  double amount = 0;
  bool is_seconds = false;  ///< False for a bare number.
};

/// Such as "12", "90s", "5m" or "1h30m".
Span parse_span(std::string_view option, std::string_view text);

/// Such as "0.9" or "90%".
double parse_level(std::string_view text);

/// Such as "512M", "2G" or "1.5GiB", in powers of 1024.
std::int64_t parse_bytes(std::string_view option, std::string_view text);

void parse_device(std::string_view text, Context& context);

}  // namespace gapless::cli
