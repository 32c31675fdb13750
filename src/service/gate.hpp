// Who may talk to the server. Nothing here touches the network.
#pragma once

#include <vector>

#include "crypto/bytes.hpp"
#include "gapless/server.hpp"
#include "http/message.hpp"

namespace gapless::service {

/// Throws if other machines could reach such a server without a token, or without TLS.
void check_exposure(const ServerOptions& options);

class Gate {
 public:
  /// Throws if a token could not be sent in a header.
  explicit Gate(const std::vector<std::string>& tokens);

  /// Without tokens, a page in a browser on this machine could drive the server. Its requests have
  /// an Origin, or the page's own name as their Host, and are refused.
  void check_origin(const http::Incoming& request) const;
  void check_token(const http::Incoming& request) const;

 private:
  std::vector<crypto::Block> digests_;  ///< Of equal length, so comparing them tells no length.
};

}  // namespace gapless::service
