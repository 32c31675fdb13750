// The start line and the headers of a message.
#pragma once

#include "http/message.hpp"

namespace gapless::http {

constexpr std::size_t longest_head = 16 << 10;

struct Head {
  std::string method;  ///< Of a request, like the target.
  std::string target;
  int status = 0;  ///< Of a response.
  Headers headers;
  std::optional<std::int64_t> length;  ///< Of the body; absent if it is not stated.
  bool keeps_alive = false;

  [[nodiscard]] std::optional<std::string> header(std::string_view name) const;
};

/// Both take the text up to and with the empty line, and give nothing if it is malformed.
std::optional<Head> parse_request_head(std::string_view text);
std::optional<Head> parse_response_head(std::string_view text);

/// Such as "404 Not Found".
std::string status_text(int status);

std::int64_t size_of(const Body& body);
/// Throws if a header holds a control character, which could start another.
std::string head_text(const std::string& start_line, const Headers& headers);

}  // namespace gapless::http
