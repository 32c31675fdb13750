#include "http/message.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <strings.h>

namespace gapless::http {
namespace {

ErrorKind kind_of(int status) {
  if (status == 400 || status == 422) return ErrorKind::bad_input;
  const bool is_senders_choice = status == 401 || status == 403 || status == 409 || status == 413;
  return is_senders_choice ? ErrorKind::bad_option : ErrorKind::system;
}

}  // namespace

Refusal::Refusal(int status, const std::string& message)
    : Error(kind_of(status), message), status_(status) {}

std::string Incoming::text(std::int64_t limit) {
  if (unread() > limit) {
    throw Refusal(413, fmt::format("a body of {} bytes is over the limit of {}", unread(), limit));
  }
  std::string body(unread(), '\0');
  read(std::as_writable_bytes(std::span(body)));
  return body;
}

bool is_loopback(std::string_view host) {
  const std::string name(host);
  if (name.find('\0') != std::string::npos) return false;
  in_addr short_address{};
  in6_addr long_address{};
  if (::inet_pton(AF_INET, name.c_str(), &short_address) == 1) {
    return ntohl(short_address.s_addr) >> 24 == IN_LOOPBACKNET;
  }
  if (::inet_pton(AF_INET6, name.c_str(), &long_address) == 1) {
    return IN6_IS_ADDR_LOOPBACK(&long_address);
  }
  return ::strcasecmp(name.c_str(), "localhost") == 0;
}

}  // namespace gapless::http
