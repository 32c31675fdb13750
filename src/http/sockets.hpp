// TCP sockets that never block.
#pragma once

#include <chrono>
#include <functional>

#include "core/descriptor.hpp"
#include "http/message.hpp"

namespace gapless::http {

using Clock = std::chrono::steady_clock;
/// Called several times a second during any wait, which it ends by throwing.
using StopCheck = std::function<void()>;

Clock::time_point after(double seconds);

/// Waits for `events` of poll(2), or for an error. False if the deadline passes first.
bool wait_for(int socket, short events, Clock::time_point deadline, const StopCheck& check_stop);

Descriptor listen_on(const std::string& host, int port);
int port_of(const Descriptor& socket);

/// Throws `Broken`.
Descriptor connect_to(const std::string& host, int port, Clock::time_point deadline,
                      const StopCheck& check_stop);

}  // namespace gapless::http
