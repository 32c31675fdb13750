#include "meeting/meeting.hpp"

#include <fmt/core.h>

#include <utility>

namespace gapless::federation {

using http::Refusal;

Meeting::Meeting(Venue& venue, std::vector<crypto::Block> keys)
    : venue_(venue), keys_(std::move(keys)), seats_(keys_.size()), room_(venue.memory, 0) {
  ++venue_.running;
}

template <class Holds>
std::vector<int> Meeting::seats_where(const Holds& holds) const {
  std::vector<int> found;
  for (int seat = 0; seat < std::ssize(seats_); ++seat) {
    if (holds(seats_[seat])) found.push_back(seat);
  }
  return found;
}

std::vector<int> Meeting::awaited() const {
  return seats_where([&](const Seat& seat) {
    return entries_ ? seat.sent == answered_ && !seat.has_finished : !seat.clock;
  });
}

Standing Meeting::standing() const {
  const std::lock_guard lock(mutex_);
  return {standing_.phase, awaited(), standing_.blamed};
}

bool Meeting::has_admitted(const Application& application) const {
  const std::lock_guard lock(mutex_);
  return application.keys == keys_ && seats_[application.seat].clock &&
         seats_[application.seat].entry.nonce == application.entry.nonce;
}

bool Meeting::admit(const Application& application, const crypto::Block& key) {
  const std::lock_guard lock(mutex_);
  if (application.keys != keys_ || standing_.phase != Phase::gathering) return false;
  Seat& seat = seats_[application.seat];
  if (seat.clock >= application.clock) {
    throw Refusal(409, "another process holds this seat, with the same identity");
  }
  seat = {application.clock, key, application.entry, Clock::now()};
  if (!awaited().empty()) return true;
  std::vector<Entry> entries;
  entries.reserve(seats_.size());
  for (const Seat& each : seats_) entries.push_back(each.entry);
  entries_ = std::make_shared<const std::string>(text_of(entries));
  standing_.phase = Phase::running;
  venue_.log(
      fmt::format("federation {:.8} began, with {} owners", crypto::to_hex(id_), seats_.size()));
  changed_.notify_all();
  return true;
}

void Meeting::recognise(int seat, const crypto::Block& proof,
                        const std::function<crypto::Block(const crypto::Block&)>& expected) {
  const std::lock_guard lock(mutex_);
  if (seat < 0 || seat >= std::ssize(seats_) || !seats_[seat].clock ||
      !crypto::are_equal(proof, expected(seats_[seat].key))) {
    throw Refusal(403, "the proof is wrong, or another process took this identity's seat");
  }
  seats_[seat].heard = Clock::now();
}

void Meeting::refuse_if_ended() const {
  if (has_ended())
    throw Refusal(410, fmt::format("the run has ended: {}", name_of(standing_.phase)));
}

void Meeting::open_round(std::int64_t number, const Round& round) {
  refuse_if_ended();
  if (!entries_ || number < std::max<std::int64_t>(1, answered_) || number > answered_ + 1) {
    throw Refusal(409, fmt::format("round {} is not open", number));
  }
  if (number == answered_) return;
  const bool has_lost_one = std::ranges::any_of(seats_, &Seat::has_finished);
  if (has_lost_one || round_.value_or(round) != round) end(Phase::disagreed);
  refuse_if_ended();
  const std::int64_t bytes = masked_size(round.message_size()) * std::int64_t{sizeof(double)};
  room_.resize((room_per_message - 1) * bytes, bytes);
  round_ = round;
}

void Meeting::expect(std::int64_t number, const Round& round) {
  const std::lock_guard lock(mutex_);
  open_round(number, round);
}

void Meeting::add(int seat, std::int64_t number, const Round& round, const crypto::Block& digest,
                  const Words& message) {
  std::unique_lock lock(mutex_);
  open_round(number, round);
  Seat& sender = seats_[seat];
  if (sender.sent >= number) {
    if (sender.sent == number && sender.digest == digest) return;
    throw Refusal(409, fmt::format("round {} has another message from this seat", number));
  }
  sum_.resize(message.size());
  add_words(message, sum_);
  sender.sent = number;
  sender.digest = digest;
  if (!awaited().empty()) return;
  answer_.reset();
  solve_round(lock);
}

void Meeting::solve_round(std::unique_lock<std::mutex>& lock) {
  const Round round = round_.value_or(Round{});
  Words sum = std::exchange(sum_, {});
  std::shared_ptr<const std::string> answer;
  Phase failure = Phase::uncancelled;
  lock.unlock();
  try {
    const std::vector<double> sums = unmask_sum(sum, static_cast<int>(keys_.size()));
    sum = Words();
    failure = Phase::unsolvable;
    const std::vector<double> numbers = answer_to(venue_.limits.threads, round, sums);
    answer = std::make_shared<const std::string>(reinterpret_cast<const char*>(numbers.data()),
                                                 numbers.size() * sizeof(double));
  } catch (const std::exception&) {
    answer.reset();
  }
  lock.lock();
  if (!answer) end(failure);
  if (has_ended()) return;
  answer_ = std::move(answer);
  ++answered_;
  ++venue_.rounds;
  round_.reset();
  changed_.notify_all();
}

std::shared_ptr<const std::string> Meeting::await(std::int64_t number, Clock::duration patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience,
                    [&] { return has_ended() || (entries_ && answered_ >= number); });
  // Even after an abort, so that every owner finds for itself in which terms they differ.
  if (number == 0 && entries_) return entries_;
  refuse_if_ended();
  if (number < answered_ || number > answered_ + 1) {
    throw Refusal(409, fmt::format("round {} is not open", number));
  }
  return number == answered_ ? answer_ : nullptr;
}

void Meeting::finish(int seat) {
  const std::lock_guard lock(mutex_);
  seats_[seat].has_finished = true;
  if (!entries_ || round_) end(Phase::disagreed);
  if (std::ranges::all_of(seats_, &Seat::has_finished)) end(Phase::finished);
}

void Meeting::leave(int seat) {
  const std::lock_guard lock(mutex_);
  if (!seats_[seat].has_finished) end(Phase::left, {seat});
}

std::optional<Clock::time_point> Meeting::expire() {
  const std::lock_guard lock(mutex_);
  const std::chrono::duration<double> longest(venue_.limits.idle_seconds);
  std::vector<int> silent = seats_where([&](const Seat& seat) {
    return seat.clock && !seat.has_finished && Clock::now() - seat.heard > longest;
  });
  if (!silent.empty()) end(Phase::silent, std::move(silent));
  return has_ended() ? std::optional(ended_) : std::nullopt;
}

void Meeting::end(Phase phase, std::vector<int> blamed) {
  if (has_ended()) return;
  standing_ = {.phase = phase, .blamed = std::move(blamed)};
  ended_ = Clock::now();
  sum_ = Words();
  answer_.reset();
  room_.resize(0);
  --venue_.running;
  ++(phase == Phase::finished ? venue_.finished : venue_.aborted);
  venue_.log(fmt::format("federation {:.8} ended after {} rounds: {}", crypto::to_hex(id_),
                         answered_, name_of(phase)));
  changed_.notify_all();
}

}  // namespace gapless::federation
