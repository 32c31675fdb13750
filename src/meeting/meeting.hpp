#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "federation/secure_sum.hpp"
#include "meeting/venue.hpp"
#include "meeting/wire.hpp"

namespace gapless::federation {

using Clock = std::chrono::steady_clock;

/// The server's record of one run. Any thread may call it. What it cannot do, it refuses with an
/// `http::Refusal`: 410 once the run has ended.
class Meeting {
 public:
  /// A round takes up to this many times its message's bytes, with one message arriving.
  static constexpr int room_per_message = 5;

  Meeting(Venue& venue, std::vector<crypto::Block> keys);

  [[nodiscard]] const crypto::Block& id() const { return id_; }
  [[nodiscard]] Standing standing() const;

  /// Whether this very application was admitted before.
  [[nodiscard]] bool has_admitted(const Application& application) const;
  /// False unless it is of this group, and owners are still gathering. Until then a later
  /// application replaces an earlier one, so an owner that was killed may come again.
  bool admit(const Application& application, const crypto::Block& key);

  /// Refuses unless `proof` is what `expected` gives for the seat's key. Else the seat is alive.
  void recognise(int seat, const crypto::Block& proof,
                 const std::function<crypto::Block(const crypto::Block&)>& expected);

  /// Makes room for a round, before a message is read.
  void expect(std::int64_t number, const Round& round);
  /// Adds a whole message, unless it is a repeat. The last of a round also finds the answer.
  void add(int seat, std::int64_t number, const Round& round, const crypto::Block& digest,
           const Words& message);

  /// The bytes of the answer to a round, or null if it is not ready soon. That to round 0 lists
  /// the owners' entries.
  std::shared_ptr<const std::string> await(std::int64_t number, Clock::duration patience);

  void finish(int seat);
  void leave(int seat);
  /// Aborts if an owner has been silent for too long. Returns when the run ended, if it has.
  std::optional<Clock::time_point> expire();

 private:
  struct Seat {
    std::optional<std::int64_t> clock;  ///< Of its application; none until it comes.
    crypto::Block key{};
    Entry entry;
    Clock::time_point heard;
    std::int64_t sent = 0;  ///< The latest round whose message is in the sum.
    crypto::Block digest{};
    bool has_finished = false;
  };

  // These want the lock held.
  template <class Holds>
  [[nodiscard]] std::vector<int> seats_where(const Holds& holds) const;
  [[nodiscard]] std::vector<int> awaited() const;
  [[nodiscard]] bool has_ended() const { return standing_.phase >= Phase::finished; }
  void refuse_if_ended() const;
  void open_round(std::int64_t number, const Round& round);
  void solve_round(std::unique_lock<std::mutex>& lock);
  void end(Phase phase, std::vector<int> blamed = {});

  Venue& venue_;
  const crypto::Block id_ = crypto::random_block();
  const std::vector<crypto::Block> keys_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Seat> seats_;
  Standing standing_;
  Clock::time_point ended_;
  std::shared_ptr<const std::string> entries_;
  std::int64_t answered_ = 0;
  std::shared_ptr<const std::string> answer_;
  std::optional<Round> round_;  ///< The one after those that are answered, once it has begun.
  http::Reservation room_;
  Words sum_;
};

}  // namespace gapless::federation
