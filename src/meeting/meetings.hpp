// The server's side of `federate`: where owners meet, and their messages are added up.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "http/listener.hpp"

namespace gapless {

struct MeetingLimits {
  int runs = 8;                                ///< At one time.
  std::int64_t bytes = std::int64_t{1} << 30;  ///< That all runs together may hold.
  int rank = 512;
  int threads = 1;
  double idle_seconds = 30;  ///< An owner that is silent for longer has dropped out.
};

class Meetings {
 public:
  /// `log` gets lines without data or secrets, on any thread.
  Meetings(const MeetingLimits& limits, std::function<void(const std::string&)> log);
  ~Meetings();

  /// Answers a request whose path starts with "/v1/federations". Its token has been checked.
  void handle(http::Exchange& exchange);
  /// Ends the runs whose owners fell silent. To be called about once a second.
  void expire();

  struct Counts {
    std::int64_t running = 0;
    std::int64_t finished = 0;
    std::int64_t aborted = 0;
    std::int64_t rounds = 0;
  };
  [[nodiscard]] Counts counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gapless
