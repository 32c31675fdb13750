// Values as the API spells them, in queries and in JSON.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "gapless/fill.hpp"
#include "gapless/words.hpp"
#include "table/text.hpp"

namespace gapless::service {

/// Whether `text` is 1 to 64 letters, digits, '-' or '_'.
inline bool is_word(std::string_view text) {
  const auto is_allowed = [](char letter) {
    const char lower = lower_case(letter);
    return is_digit(letter) || (lower >= 'a' && lower <= 'z') || letter == '-' || letter == '_';
  };
  return !text.empty() && text.size() <= 64 && std::ranges::all_of(text, is_allowed);
}

/// Those that make sense of masked values, which have any sign and no time axis.
constexpr std::array served_methods{Method::automatic, Method::als, Method::sgd, Method::lmafit,
                                    Method::svt};

template <class Choice>
  requires std::is_enum_v<Choice>
std::string spelled(Choice choice) {
  return std::string(words::name(choice));
}

inline std::string spelled(bool flag) {
  return flag ? "true" : "false";
}

inline std::string spelled(const std::string& word) {
  return word;
}

template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
std::string spelled(Number number) {
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  std::erase(text, '+');  // In a query it stands for a space.
  return text;
}

template <class T>
std::string spelled(const std::optional<T>& value) {
  return value ? spelled(*value) : "";
}

template <class Choice, std::size_t count>
bool take_one_of(const std::array<Choice, count>& choices, std::string_view text, Choice& target) {
  const auto* found = std::ranges::find(choices, text, [](Choice one) { return spelled(one); });
  if (found != choices.end()) target = *found;
  return found != choices.end();
}

/// The reverse of `spelled`. False if `text` spells no such value.
template <class T>
bool take(std::string_view text, T& target) {
  if constexpr (std::is_same_v<T, Method>) {
    return take_one_of(served_methods, text, target);
  } else if constexpr (std::is_same_v<T, Effort>) {
    return take_one_of(std::array{T::fast, T::normal}, text, target);
  } else if constexpr (std::is_same_v<T, Precision>) {
    return take_one_of(std::array{T::automatic, T::float32, T::float64}, text, target);
  } else if constexpr (std::is_same_v<T, SolverStep>) {
    return take_one_of(std::array{T::automatic, T::exact, T::iterative}, text, target);
  } else if constexpr (std::is_same_v<T, bool>) {
    return take_one_of(std::array{false, true}, text, target);
  } else if constexpr (std::is_same_v<T, std::string>) {
    target = text;
    return is_word(text);
  } else {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, target);
    return error == std::errc{} && stop == end && std::isfinite(target);
  }
}

template <class T>
bool take(std::string_view text, std::optional<T>& target) {
  return take(text, target.emplace());
}

}  // namespace gapless::service
