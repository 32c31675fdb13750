#pragma once

#include <atomic>
#include <utility>

#include "meeting/meetings.hpp"

namespace gapless::federation {

/// What all of a server's meetings share.
struct Venue {
  MeetingLimits limits;
  std::function<void(const std::string&)> log;
  std::atomic<std::int64_t> leased_bytes = 0;
  std::atomic<std::int64_t> running = 0;
  std::atomic<std::int64_t> finished = 0;
  std::atomic<std::int64_t> aborted = 0;
  std::atomic<std::int64_t> rounds = 0;
};

/// A share of the venue's memory, taken before it is allocated.
class Lease {
 public:
  explicit Lease(Venue& venue) : venue_(venue) {}
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { release(); }

  /// Refuses, for now, unless `spare` bytes are then still free.
  void resize(std::int64_t bytes, std::int64_t spare = 0) {
    std::int64_t all = venue_.leased_bytes;
    do {
      if (bytes > bytes_ && all - bytes_ + bytes + spare > venue_.limits.bytes) {
        throw http::Refusal(503, "the server's memory for federations is in use; try again later");
      }
    } while (!venue_.leased_bytes.compare_exchange_weak(all, all - bytes_ + bytes));
    bytes_ = bytes;
  }

  void release() { venue_.leased_bytes -= std::exchange(bytes_, 0); }

 private:
  Venue& venue_;
  std::int64_t bytes_ = 0;
};

}  // namespace gapless::federation
