// An HTTP/1.1 server with a thread for each connection, so a handler may wait.
#pragma once

#include <functional>
#include <memory>

#include "http/message.hpp"

namespace gapless::http {

/// One request and its answer. The body is only asked for once a handler reads it, so a request
/// that is refused on its head alone costs nothing.
class Exchange : public Incoming {
 public:
  [[nodiscard]] virtual std::string_view method() const = 0;
  /// Without the query, and not decoded.
  [[nodiscard]] virtual std::string_view path() const = 0;
  /// The query's names and values, decoded.
  [[nodiscard]] virtual const Headers& query() const = 0;
  /// False once the client has hung up or the listener is stopping. A handler that waits has to
  /// ask several times a second.
  [[nodiscard]] virtual bool is_wanted() const = 0;

  /// Sends the answer, once. Throws `Broken`.
  virtual void reply(int status, const Headers& headers, const Body& body) = 0;

  [[nodiscard]] std::optional<std::string> parameter(std::string_view name) const;
  void reply_json(int status, std::string_view json);
};

struct ListenOptions {
  std::string host = "127.0.0.1";
  int port = 0;  ///< 0 takes any that is free.
  // PEM files. With them every connection uses TLS.
  std::string certificate;
  std::string certificate_key;
  int max_connections = 256;  ///< More are answered 503 at once.
  /// The time for a whole head to arrive, for the next request to begin, and for each 64 KiB of a
  /// body to pass either way.
  double idle_seconds = 30;
};

class Listener {
 public:
  /// Replies or throws. A `Refusal` is sent as it is, an `Error` of bad input or options as 400,
  /// and anything else as 500. If it gives up without an answer, that is 503.
  using Handler = std::function<void(Exchange&)>;
  /// Told the status of every answer, those to malformed requests and surplus connections too.
  using Observer = std::function<void(int)>;

  /// Accepts connections from now on. Both functions are called on many threads.
  Listener(const ListenOptions& options, Handler handler, Observer observer = {});
  /// Cuts all connections, and waits for their handlers.
  ~Listener();

  /// Such as "http://127.0.0.1:8750", with the port that was taken.
  [[nodiscard]] std::string url() const;
  [[nodiscard]] int open_connections() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gapless::http
