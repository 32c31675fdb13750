#pragma once

#include <string>

#include "http/client.hpp"
#include "meeting/wire.hpp"

namespace gapless::federation {

/// What an owner needs to speak for its seat.
struct Ticket {
  int seat = 0;
  crypto::Block key{};
  std::string path{root_path};  ///< That of the run, once the owner is admitted.

  /// `body` must outlive the request.
  [[nodiscard]] http::Request request(const std::string& method, const std::string& rest = "",
                                      crypto::Bytes body = {},
                                      const std::string& round = "") const {
    http::Request request{method, path + rest, {{seat_header, std::to_string(seat)}}};
    const std::string digest = body.empty() ? "" : crypto::to_hex(crypto::digest({body}));
    if (!body.empty()) {
      request.headers.emplace_back(digest_header, digest);
      request.body = {body};
    }
    if (!round.empty()) request.headers.emplace_back(round_header, round);
    request.headers.emplace_back(
        proof_header, crypto::to_hex(proof_of(key, method, request.target, round, digest)));
    request.wait_seconds = hold_seconds;
    return request;
  }
};

}  // namespace gapless::federation
