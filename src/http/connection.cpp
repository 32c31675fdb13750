#include "http/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "crypto/bytes.hpp"

namespace gapless::http {
namespace {

// A deadline covers this much, so that a trickle of bytes cannot hold a connection.
constexpr std::size_t stride = 64 << 10;
constexpr std::size_t largest_call = 1 << 20;
constexpr const char* closed = "the connection was cut";

/// The events to wait for before a call that gave `result` is made again.
short events_wanted(SSL* session, int result) {
  switch (SSL_get_error(session, result)) {
    case SSL_ERROR_WANT_READ:
      return POLLIN;
    case SSL_ERROR_WANT_WRITE:
      return POLLOUT;
    case SSL_ERROR_SSL:
      break;
    default:
      throw Broken(closed);
  }
  if (const long verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
    throw Error(ErrorKind::system, std::string("the server's certificate is refused: ") +
                                       X509_verify_cert_error_string(verdict) +
                                       "; check the URL, or name its issuer with --ca-cert");
  }
  if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_WRONG_VERSION_NUMBER) {
    throw Error(ErrorKind::bad_option, "the server does not speak TLS; check the URL");
  }
  throw Broken("TLS failed: " + crypto::take_failure_reason());
}

/// Calls `move(rest, deadline)`, which says how many it moved, until no byte is left.
template <class Byte, class Move>
void move_all(std::span<Byte> bytes, double idle_seconds, const Move& move) {
  while (!bytes.empty()) {
    const Clock::time_point deadline = after(idle_seconds);
    const std::size_t goal = bytes.size() - std::min(bytes.size(), stride);
    while (bytes.size() > goal) {
      bytes = bytes.subspan(move(bytes.first(std::min(bytes.size(), largest_call)), deadline));
    }
  }
}

}  // namespace

Connection::Connection(Descriptor socket, double idle_seconds, StopCheck check_stop)
    : socket_(std::move(socket)), idle_seconds_(idle_seconds), check_stop_(std::move(check_stop)) {
  const int yes = 1;
  ::setsockopt(socket_.number(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
}

template <class Attempt>
std::size_t Connection::repeat(short events, Clock::time_point deadline, const Attempt& attempt) {
  check_stop_();
  while (true) {
    if (session_) ERR_clear_error();
    const auto result = static_cast<int>(attempt());
    if (result > 0) return result;
    if (session_) {
      events = events_wanted(session_.get(), result);
    } else if (result == 0 || (errno != EAGAIN && errno != EINTR)) {
      throw Broken(closed);
    }
    if (!wait_for(socket(), events, deadline, check_stop_)) throw Silent();
  }
}

void Connection::secure(TlsSession session) {
  session_ = std::move(session);
  repeat(POLLIN, after(idle_seconds_), [&] { return SSL_do_handshake(session_.get()); });
}

std::size_t Connection::receive_some(std::span<std::byte> bytes, Clock::time_point deadline) {
  return repeat(POLLIN, deadline, [&] {
    return session_ ? SSL_read(session_.get(), bytes.data(), static_cast<int>(bytes.size()))
                    : ::recv(socket(), bytes.data(), bytes.size(), 0);
  });
}

std::size_t Connection::send_some(std::span<const std::byte> bytes, Clock::time_point deadline) {
  return repeat(POLLOUT, deadline, [&] {
    return session_ ? SSL_write(session_.get(), bytes.data(), static_cast<int>(bytes.size()))
                    : ::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  });
}

void Connection::receive_more(Clock::time_point deadline) {
  std::array<char, 4096> piece{};
  ahead_.append(piece.data(), receive_some(std::as_writable_bytes(std::span(piece)), deadline));
}

bool Connection::has_input(Clock::time_point deadline) {
  try {
    if (ahead_.empty()) receive_more(deadline);
    return true;
  } catch (const Silent&) {
    return false;
  }
}

std::string Connection::read_head(Clock::time_point deadline) {
  constexpr std::string_view empty_line = "\r\n\r\n";
  std::size_t end = 0;
  while ((end = ahead_.find(empty_line)) == std::string::npos && ahead_.size() <= longest_head) {
    // Such as the start of a TLS handshake, whose sender would wait for an answer.
    if (!ahead_.empty() && std::isalpha(static_cast<unsigned char>(ahead_.front())) == 0) {
      throw Refusal(400, "the message is not HTTP");
    }
    receive_more(deadline);
  }
  if (end > longest_head - empty_line.size()) throw Refusal(431, "the headers are over 16 KiB");
  std::string head = ahead_.substr(0, end + empty_line.size());
  ahead_.erase(0, head.size());
  return head;
}

void Connection::read(std::span<std::byte> bytes) {
  const std::size_t at_hand = std::min(bytes.size(), ahead_.size());
  std::ranges::copy(crypto::bytes_of(ahead_).first(at_hand), bytes.begin());
  ahead_.erase(0, at_hand);
  move_all(bytes.subspan(at_hand), idle_seconds_,
           [&](auto rest, auto deadline) { return receive_some(rest, deadline); });
}

void Connection::send(std::span<const std::byte> bytes) {
  move_all(bytes, idle_seconds_,
           [&](auto rest, auto deadline) { return send_some(rest, deadline); });
}

void Connection::write(std::string head, const Body& body) {
  auto piece = body.begin();
  for (; piece != body.end() && head.size() + piece->size() <= stride; ++piece) {
    head.append(reinterpret_cast<const char*>(piece->data()), piece->size());
  }
  send(crypto::bytes_of(head));
  for (; piece != body.end(); ++piece) send(*piece);
}

bool Connection::has_hung_up() const {
  pollfd watched{.fd = socket(), .events = POLLRDHUP};
  return ::poll(&watched, 1, 0) > 0;
}

void Connection::linger() {
  if (session_ && SSL_is_init_finished(session_.get()) != 0) SSL_shutdown(session_.get());
  ::shutdown(socket(), SHUT_WR);
  const Clock::time_point deadline = after(std::min(idle_seconds_, 2.0));
  std::vector<std::byte> discarded(stride);
  while (Clock::now() < deadline && wait_for(socket(), POLLIN, deadline, check_stop_)) {
    if (::recv(socket(), discarded.data(), discarded.size(), 0) <= 0) return;
  }
}

}  // namespace gapless::http
