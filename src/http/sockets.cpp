#include "http/sockets.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <memory>

namespace gapless::http {
namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)>;

Addresses resolve(const std::string& host, int port) {
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int failure = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found);
  if (failure != 0) throw Broken(fmt::format("{}: {}", host, ::gai_strerror(failure)));
  return {found, ::freeaddrinfo};
}

Descriptor socket_for(const addrinfo& address) {
  return Descriptor(::socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

}  // namespace

Clock::time_point after(double seconds) {
  constexpr double for_ever = 1e9;
  const std::chrono::duration<double> span(std::min(seconds, for_ever));
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
}

bool wait_for(int socket, short events, Clock::time_point deadline, const StopCheck& check_stop) {
  constexpr std::int64_t tick_milliseconds = 100;
  do {
    check_stop();
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    pollfd watched{.fd = socket, .events = events};
    const auto span = std::clamp<std::int64_t>(left.count(), 0, tick_milliseconds);
    if (::poll(&watched, 1, static_cast<int>(span)) > 0) return true;
  } while (Clock::now() < deadline);
  return false;
}

Descriptor listen_on(const std::string& host, int port) {
  // This name counts as loopback, so no name server may say otherwise.
  const bool is_localhost = is_loopback(host) && host.find_first_of(".:") == std::string::npos;
  const Addresses address = resolve(is_localhost ? "127.0.0.1" : host, port);
  Descriptor socket = socket_for(*address);
  const int yes = 1;
  ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (::bind(socket.number(), address->ai_addr, address->ai_addrlen) != 0 ||
      ::listen(socket.number(), SOMAXCONN) != 0) {
    throw Error(ErrorKind::bad_option,
                fmt::format("cannot listen on port {} of {}: {}; choose another", port, host,
                            last_system_error()));
  }
  return socket;
}

int port_of(const Descriptor& socket) {
  // The port has the same place in both kinds of address.
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  ::getsockname(socket.number(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

Descriptor connect_to(const std::string& host, int port, Clock::time_point deadline,
                      const StopCheck& check_stop) {
  const Addresses addresses = resolve(host, port);
  int failure = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    Descriptor socket = socket_for(*address);
    failure = ::connect(socket.number(), address->ai_addr, address->ai_addrlen) == 0 ? 0 : errno;
    if (failure == EINPROGRESS) {
      // An address that swallows packets must leave time for the next.
      const auto own_deadline =
          address->ai_next != nullptr ? std::min(deadline, after(3)) : deadline;
      socklen_t size = sizeof failure;
      failure = ETIMEDOUT;
      if (wait_for(socket.number(), POLLOUT, own_deadline, check_stop)) {
        ::getsockopt(socket.number(), SOL_SOCKET, SO_ERROR, &failure, &size);
      }
    }
    if (failure == 0) return socket;
  }
  throw Broken(std::generic_category().message(failure));
}

}  // namespace gapless::http
