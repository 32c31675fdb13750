#include "signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <tuple>

namespace gapless::cli {
namespace {

std::atomic<int> caught_signal = 0;

void note_signal(int signal) {
  caught_signal = signal;
}

void report_lost_input(int /*signal*/) {
  constexpr std::string_view message =
      "gapless: error: an input or a temporary file was cut short while it was being read; "
      "restore it, and run again\n";
  std::ignore = ::write(STDERR_FILENO, message.data(), message.size());
  std::_Exit(1);
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = note_signal;
  // Without SA_RESTART, a read that waits for standard input returns.
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    // As under nohup.
    if (inherited.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  // These become errors of `write`, which are cleaned up after like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Inputs are mapped, so this is how one that shrinks makes itself known.
  std::signal(SIGBUS, report_lost_input);
}

bool stop_was_asked() {
  return caught_signal != 0;
}

void resend_stop_signal() {
  if (stop_was_asked()) std::raise(caught_signal);
}

}  // namespace gapless::cli
