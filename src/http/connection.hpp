// The bytes of one connection, plain or under TLS. No call waits for ever.
#pragma once

#include "http/head.hpp"
#include "http/sockets.hpp"
#include "http/tls.hpp"

namespace gapless::http {

/// The other end let a deadline pass.
class Silent : public Broken {
 public:
  Silent() : Broken("the connection fell silent") {}
};

class Connection {
 public:
  /// `idle_seconds` is the time for a handshake, and for each 64 KiB to pass.
  Connection(Descriptor socket, double idle_seconds, StopCheck check_stop);

  [[nodiscard]] int socket() const { return socket_.number(); }
  /// Throws a plain `Error` if the other end's certificate is refused.
  void secure(TlsSession session);

  /// Whether a message begins to arrive by the deadline.
  bool has_input(Clock::time_point deadline);
  /// Up to and with the empty line. Throws `Refusal` if that is too far, or the text is no HTTP.
  std::string read_head(Clock::time_point deadline);
  void read(std::span<std::byte> bytes);
  /// In one packet, if they are small.
  void write(std::string head, const Body& body);

  [[nodiscard]] bool has_hung_up() const;
  /// Ends the output and discards input for a moment. Closing on unread input would reset the
  /// connection, and destroy the answer before the other end has seen it.
  void linger();

 private:
  template <class Attempt>
  std::size_t repeat(short events, Clock::time_point deadline, const Attempt& attempt);
  std::size_t receive_some(std::span<std::byte> bytes, Clock::time_point deadline);
  std::size_t send_some(std::span<const std::byte> bytes, Clock::time_point deadline);
  void receive_more(Clock::time_point deadline);
  void send(std::span<const std::byte> bytes);

  Descriptor socket_;
  TlsSession session_{nullptr, SSL_free};
  double idle_seconds_;
  StopCheck check_stop_;
  std::string ahead_;  ///< Received, and not yet read.
};

/// The body that follows a head, for either end's kind of `Incoming`.
template <class Interface>
class Received : public Interface {
 public:
  Received(Connection& connection, Head head)
      : connection_(connection), head_(std::move(head)), unread_(head_.length.value_or(0)) {}

  [[nodiscard]] std::optional<std::string> header(std::string_view name) const override {
    return head_.header(name);
  }
  [[nodiscard]] std::int64_t unread() const override { return unread_; }

  void read(std::span<std::byte> bytes) override {
    if (std::ssize(bytes) > unread_)
      throw Refusal(400, "the body is shorter than its content needs");
    connection_.read(bytes);
    unread_ -= std::ssize(bytes);
  }

 protected:
  Connection& connection_;
  Head head_;

 private:
  std::int64_t unread_;
};

}  // namespace gapless::http
