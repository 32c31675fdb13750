#pragma once

#include "crypto/bytes.hpp"
#include "http/listener.hpp"

namespace gapless::http {

inline void echo(Exchange& exchange) {
  const std::string body = exchange.text(8 << 20);
  exchange.reply(200, {}, {crypto::bytes_of(body)});
}

}  // namespace gapless::http
