#include "http/url.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace gapless::http {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Leaves `end` in the text.
std::string_view take_until(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<int> whole_number(std::string_view digits, int base) {
  std::uint16_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

std::optional<Url> split_url(std::string_view text) {
  const auto is_foreign = [](char letter) {
    return letter <= ' ' || letter > '~' || letter == '@' || letter == '?' || letter == '#';
  };
  if (std::ranges::any_of(text, is_foreign)) return std::nullopt;
  Url url{.is_tls = take_prefix(text, "https://")};
  if (!url.is_tls && !take_prefix(text, "http://")) return std::nullopt;
  std::string_view authority = take_until(text, '/');
  url.prefix = text.substr(0, text.find_last_not_of('/') + 1);

  const bool is_bracketed = take_prefix(authority, "[");
  url.host = take_until(authority, is_bracketed ? ']' : ':');
  if (url.host.empty() || (is_bracketed && !take_prefix(authority, "]"))) return std::nullopt;
  url.port = url.is_tls ? 443 : 80;
  if (authority.empty()) return url;
  url.port = take_prefix(authority, ":") ? whole_number(authority, 10).value_or(0) : 0;
  return url.port > 0 ? std::optional(url) : std::nullopt;
}

std::string decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at] == '+' ? ' ' : text[at];
      continue;
    }
    const auto code =
        at + 2 < text.size() ? whole_number(text.substr(at + 1, 2), 16) : std::nullopt;
    if (!code) throw Refusal(400, "a % in the query is not followed by two hexadecimal digits");
    plain += static_cast<char>(*code);
    at += 2;
  }
  return plain;
}

}  // namespace

std::string Url::authority() const {
  const bool needs_brackets = host.find(':') != std::string::npos;
  return fmt::format("{}:{}", needs_brackets ? "[" + host + "]" : host, port);
}

std::string Url::text() const {
  return (is_tls ? "https://" : "http://") + authority() + prefix;
}

Url parse_url(std::string_view text) {
  const std::optional<Url> url = split_url(text);
  // The text is not repeated, since it may hold a password.
  if (!url) {
    throw Error(ErrorKind::bad_option,
                "the server's URL must look like https://host:8750 or http://127.0.0.1:8750");
  }
  if (!url->is_tls && !is_loopback(url->host)) {
    throw Error(ErrorKind::bad_option,
                url->text() + ": plain HTTP is for this machine only; use https://");
  }
  return *url;
}

Headers parse_query(std::string_view query) {
  Headers pairs;
  do {
    std::string_view pair = take_until(query, '&');
    if (pair.empty()) continue;
    const std::string name = decoded(take_until(pair, '='));
    take_prefix(pair, "=");
    pairs.emplace_back(name, decoded(pair));
  } while (take_prefix(query, "&"));
  return pairs;
}

}  // namespace gapless::http
