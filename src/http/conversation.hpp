#pragma once

#include "http/connection.hpp"
#include "http/listener.hpp"

namespace gapless::http {

/// How a server treats the requests of one connection.
struct Conversation {
  Connection& connection;
  double idle_seconds;
  const Listener::Handler& handler;
  const Listener::Observer& observer;
  std::function<bool()> is_stopping;
  bool allows_more = true;  ///< Than one request.

  /// Answers requests until the connection has to end. Throws `Broken`.
  void hold() const;
};

}  // namespace gapless::http
