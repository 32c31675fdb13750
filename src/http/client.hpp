#pragma once

#include <functional>
#include <memory>

#include "gapless/context.hpp"
#include "gapless/remote.hpp"
#include "http/message.hpp"

namespace gapless::http {

struct Request {
  std::string method = "GET";
  std::string target;  ///< The path and the query, such as "/v1/jobs/ab12?wait=5".
  Headers headers;
  Body body;
  double wait_seconds = 0;  ///< How long the server was asked to hold its answer back.
};

/// Keeps one connection to a server, checks its certificate, and sends the token with each
/// request. It follows no redirect and uses no proxy. Every wait ends when the context says stop.
class Client {
 public:
  /// Gets the status, below 300, and the response.
  using Reader = std::function<void(int, Incoming&)>;

  /// Checks the URL, and does not connect yet.
  Client(const Context& context, const Remote& remote);
  ~Client();

  /// One attempt. Throws `Refusal`, `Broken`, or a plain `Error` for a bad certificate.
  void send_once(const Request& request, const Reader& read);

  /// For requests that do no harm if they arrive twice. Tries again after `Broken` and after a
  /// temporary `Refusal`, for as long as the remote's patience lasts, so `read` may run again.
  void send(const Request& request, const Reader& read);
  /// As above, for an answer of at most a mebibyte.
  std::string send(const Request& request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gapless::http
