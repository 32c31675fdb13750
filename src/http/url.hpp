#pragma once

#include "http/message.hpp"

namespace gapless::http {

struct Url {
  bool is_tls = false;
  std::string host;  ///< Without brackets.
  int port = 0;
  std::string prefix;  ///< Of every path, for a server behind a proxy. It does not end in a slash.

  /// Such as "[::1]:8750".
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string text() const;
};

/// Throws if it is no server's URL, or would send plain text beyond this machine.
Url parse_url(std::string_view text);

/// The decoded names and values of what follows the "?". Throws `Refusal` (400).
Headers parse_query(std::string_view query);

}  // namespace gapless::http
