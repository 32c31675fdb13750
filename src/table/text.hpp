// Small operations on ASCII text that do not depend on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gapless {

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr bool is_space(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = lower_case(letter);
  return lower;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// -1 unless all of `text` is one.
template <class Number>
Number whole_number_in(std::string_view text) {
  Number number = -1;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : -1;
}

/// Text from a file made fit for a message: quoted, short, and without control characters.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "\"";
  for (const char letter : text.substr(0, longest)) {
    shown += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return shown + (text.size() > longest ? "...\"" : "\"");
}

/// The first few of `texts`, as a list for a message.
inline std::string excerpts(const std::vector<std::string>& texts) {
  constexpr std::size_t most = 8;
  std::string shown;
  for (std::size_t at = 0; at < std::min(most, texts.size()); ++at) {
    shown += (at > 0 ? ", " : "") + excerpt(texts[at]);
  }
  if (texts.size() > most) shown += " and " + std::to_string(texts.size() - most) + " more";
  return shown;
}

}  // namespace gapless
