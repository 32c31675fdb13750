#include "meeting/meetings.hpp"

#include <fmt/core.h>

#include <deque>

#include "crypto/keys.hpp"
#include "meeting/meeting.hpp"
#include "table/text.hpp"

namespace gapless {
namespace {

using namespace federation;
using http::Exchange;
using http::Refusal;

// An application is good for this long. Runs that have ended are remembered for as long, so that
// one that is replayed takes no seat.
constexpr std::chrono::minutes memory_span(5);
constexpr std::size_t most_remembered = 256;

crypto::Block block_header(const Exchange& exchange, const char* name) {
  const auto block = crypto::block_from_hex(exchange.header(name).value_or(""));
  if (!block) throw Refusal(400, fmt::format("{} must be 64 hexadecimal digits", name));
  return *block;
}

crypto::Block proof_for(const Exchange& exchange, const crypto::Block& key) {
  return proof_of(key, exchange.method(), exchange.path(),
                  exchange.header(round_header).value_or(""),
                  exchange.header(digest_header).value_or(""));
}

crypto::Block checked_digest(const Exchange& exchange, crypto::Bytes body) {
  const crypto::Block digest = crypto::digest({body});
  if (digest != block_header(exchange, digest_header)) {
    throw Refusal(400, "the body does not match its digest");
  }
  return digest;
}

void answer(Exchange& exchange, Meeting& meeting, std::int64_t number) {
  constexpr int looks = 8;
  const auto pause = std::chrono::milliseconds(static_cast<int>(1000 * hold_seconds) / looks);
  for (int look = 0; look < looks && exchange.is_wanted(); ++look) {
    const std::shared_ptr<const std::string> bytes = meeting.await(number, pause);
    if (!bytes) continue;
    if (number == 0) return exchange.reply_json(200, *bytes);
    return exchange.reply(200, {{"Content-Type", "application/octet-stream"}},
                          {crypto::bytes_of(*bytes)});
  }
  exchange.reply_json(202, text_of(meeting.standing()));
}

}  // namespace

struct Meetings::State {
  Venue venue;
  const crypto::Block secret = crypto::random_block();
  const Clock::time_point start = Clock::now();
  std::mutex mutex;
  std::deque<std::shared_ptr<Meeting>> meetings;  ///< The oldest first.

  [[nodiscard]] std::int64_t clock() const {
    return std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start).count();
  }

  [[nodiscard]] RoundLimits round_limits() const {
    const std::int64_t words = venue.limits.bytes / std::int64_t{sizeof(double)};
    return {venue.limits.rank, std::max<std::int64_t>(0, words / Meeting::room_per_message - 1)};
  }

  crypto::Block seat(const Application& application, const crypto::Block& key) {
    const std::lock_guard lock(mutex);
    for (const auto& meeting : meetings) {
      if (meeting->has_admitted(application)) return meeting->id();
    }
    for (const auto& meeting : meetings) {
      if (meeting->admit(application, key)) return meeting->id();
    }
    if (venue.running >= venue.limits.runs) {
      throw Refusal(503, fmt::format("the server takes {} federations at a time; try again later",
                                     venue.limits.runs));
    }
    forget();
    meetings.push_back(std::make_shared<Meeting>(venue, application.keys));
    meetings.back()->admit(application, key);
    return meetings.back()->id();
  }

  void join(Exchange& exchange) {
    const std::string body = exchange.text(1 << 14);
    checked_digest(exchange, crypto::bytes_of(body));
    const Application application = read_application(body);
    const crypto::Block key =
        seat_key(secret, application.keys[application.seat], application.entry.nonce);
    if (!crypto::are_equal(block_header(exchange, proof_header), proof_for(exchange, key))) {
      throw Refusal(403, "the proof is not from the seat's key, or the server has restarted");
    }
    const std::chrono::microseconds age(clock() - application.clock);
    if (age.count() < 0 || age > memory_span) throw Refusal(403, "the application is out of date");
    exchange.reply_json(200, admission_text(seat(application, key)));
  }

  std::shared_ptr<Meeting> find(std::string_view id) {
    const std::optional<crypto::Block> wanted = crypto::block_from_hex(id);
    const std::lock_guard lock(mutex);
    for (const auto& meeting : meetings) {
      if (meeting->id() == wanted) return meeting;
    }
    throw Refusal(404, "there is no such run");
  }

  /// The message is read aside, and enters the sum only if it is whole.
  void receive(Exchange& exchange, Meeting& meeting, int from, std::int64_t number) {
    const Round round = read_round(exchange.header(round_header).value_or(""));
    const RoundLimits limits = round_limits();
    if (!limits.admit(round)) {
      throw Refusal(413, fmt::format("a round may have rank {} and {} numbers at most", limits.rank,
                                     limits.message_size));
    }
    const std::int64_t words = masked_size(round.message_size());
    const std::int64_t bytes = words * std::int64_t{sizeof(Words::value_type)};
    if (exchange.unread() != bytes) {
      throw Refusal(400, fmt::format("a message of this round has {} bytes", bytes));
    }
    meeting.expect(number, round);
    const http::Reservation room(venue.memory, bytes);
    Words message(words);
    exchange.read(std::as_writable_bytes(std::span(message)));
    meeting.add(from, number, round, checked_digest(exchange, std::as_bytes(std::span(message))),
                message);
  }

  /// `rest` is what follows the run's id in the path.
  void attend(Exchange& exchange, Meeting& meeting, std::string_view rest) {
    const int from = whole_number_in<int>(exchange.header(seat_header).value_or(""));
    meeting.recognise(from, block_header(exchange, proof_header),
                      [&](const crypto::Block& key) { return proof_for(exchange, key); });
    const std::string_view method = exchange.method();
    constexpr std::string_view rounds = "/rounds/";
    const std::int64_t number =
        rest.starts_with(rounds) ? whole_number_in<std::int64_t>(rest.substr(rounds.size())) : -1;
    if (number >= 0 && (method == "GET" || method == "PUT")) {
      if (method == "PUT") receive(exchange, meeting, from, number);
      return answer(exchange, meeting, number);
    }
    if (method == "POST" && rest == "/finished") {
      meeting.finish(from);
    } else if (method == "DELETE" && rest.empty()) {
      meeting.leave(from);
    } else if (method != "GET" || !rest.empty()) {
      throw Refusal(404, "there is no such route");
    }
    exchange.reply_json(200, text_of(meeting.standing()));
  }

  /// Wants the lock held.
  void forget() {
    std::size_t left = meetings.size();
    std::erase_if(meetings, [&](const std::shared_ptr<Meeting>& meeting) {
      const std::optional<Clock::time_point> ended = meeting->expire();
      const bool is_dropped =
          ended && (left > most_remembered || Clock::now() - *ended > memory_span);
      if (is_dropped) --left;
      return is_dropped;
    });
  }
};

Meetings::Meetings(const MeetingLimits& limits, std::function<void(const std::string&)> log)
    : state_(new State{.venue = {limits, std::move(log)}}) {}

Meetings::~Meetings() = default;

void Meetings::handle(Exchange& exchange) {
  const std::string_view path = exchange.path().substr(root_path.size());
  if (path.starts_with('/')) {
    const std::size_t end = std::min(path.find('/', 1), path.size());
    return state_->attend(exchange, *state_->find(path.substr(1, end - 1)), path.substr(end));
  }
  if (!path.empty()) throw Refusal(404, "there is no such route");
  if (exchange.method() == "POST") return state_->join(exchange);
  if (exchange.method() != "GET") throw Refusal(405, "this route takes GET and POST");
  exchange.reply_json(200,
                      text_of(Welcome{crypto::public_key_of(state_->secret), state_->clock(),
                                      state_->round_limits(), state_->venue.limits.idle_seconds}));
}

void Meetings::expire() {
  const std::lock_guard lock(state_->mutex);
  state_->forget();
}

Meetings::Counts Meetings::counts() const {
  const Venue& venue = state_->venue;
  return {venue.running, venue.finished, venue.aborted, venue.rounds};
}

}  // namespace gapless
