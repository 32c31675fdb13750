#pragma once

#include <atomic>

#include "http/ledger.hpp"
#include "meeting/meetings.hpp"

namespace gapless::federation {

/// What all of a server's meetings share.
struct Venue {
  MeetingLimits limits;
  std::function<void(const std::string&)> log;
  http::Ledger memory{limits.bytes,
                      {503, "the server's memory for federations is in use; try again later"}};
  std::atomic<std::int64_t> running = 0;
  std::atomic<std::int64_t> finished = 0;
  std::atomic<std::int64_t> aborted = 0;
  std::atomic<std::int64_t> rounds = 0;
};

}  // namespace gapless::federation
