#include "meeting/attendance.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless::federation {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::int64_t longest_text = 1 << 18;

/// What is malformed in an answer is the server's fault, and not that of the user's input.
template <class Read>
auto from_server(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw Error(ErrorKind::system, std::string("in the server's answer, ") + error.what());
  }
}

/// False if it failed. Nothing depends on these requests: the server has its own time limit.
bool try_once(const Context& context, const Remote& remote, const http::Request& request) noexcept {
  try {
    http::Client(context, remote).send_once(request, [](int, http::Incoming&) {});
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

/// Tells the server that the owner is alive while it computes, however long that takes.
void beat(const std::stop_token& stop, const Remote& remote, const Ticket& ticket, Seconds pause) {
  const Context context{.should_stop = [&] { return stop.stop_requested(); }};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  while (!std::condition_variable_any().wait_for(lock, stop, pause, context.should_stop)) {
    try_once(context, remote, ticket.request("GET"));
  }
}

void check_answer(const Round& round, std::span<const double> answer) {
  const auto is_count = [&](Tally tally) {
    const double count = answer.last(tally_count)[tally];
    return count >= 0 && count <= 0x1p31 && count == std::floor(count);
  };
  bool is_sound = is_count(known_cells) && is_count(fitted_columns) && is_count(hidden_cells) &&
                  std::ranges::all_of(answer, [](double value) { return std::abs(value) < 1e12; });
  for (std::int64_t row = 1; row <= round.rows; ++row) {
    const double constant = answer[row * (round.rank + 2) - 1];
    is_sound = is_sound && (constant == 0 || constant == 1);
  }
  if (!is_sound) throw Error(ErrorKind::system, "the server's answer holds impossible numbers");
}

}  // namespace

Attendance::Attendance(const Context& context, const Remote& remote, const Membership& member)
    : context_(context), remote_(remote), member_(member), client_(context, remote) {
  const std::string text = client_.send({.target = std::string(root_path)});
  welcome_ = from_server([&] { return read_welcome(text); });
}

Attendance::~Attendance() {
  part("DELETE", "");
}

void Attendance::finish() {
  part("POST", "/finished");
}

void Attendance::part(const std::string& method, const std::string& rest) noexcept {
  if (!std::exchange(is_seated_, false)) return;
  heartbeat_.request_stop();
  const auto end = std::chrono::steady_clock::now() + Seconds(3);
  const Context hurried{.should_stop = [&] { return std::chrono::steady_clock::now() > end; }};
  try_once(hurried, remote_, ticket_.request(method, rest));
}

void Attendance::join(const Terms& terms, double wait_seconds) {
  const Entry entry{crypto::random_block(), terms};
  ticket_.seat = member_.seat;
  ticket_.key = from_server([&] { return seat_key(member_.secret, welcome_.key, entry.nonce); });
  const std::string application =
      text_of(Application{member_.keys, member_.seat, welcome_.clock, entry});
  const std::string admission =
      client_.send(ticket_.request("POST", "", crypto::bytes_of(application)));
  ticket_.path += "/" + crypto::to_hex(from_server([&] { return read_admission(admission); }));
  is_seated_ = true;
  heartbeat_ = std::jthread(beat, remote_, ticket_,
                            Seconds(std::clamp(welcome_.idle_seconds / 4, 0.05, 10.0)));

  const auto start = std::chrono::steady_clock::now();
  std::string listed;
  const auto while_waiting = [&](const std::vector<int>& absent) {
    const std::string names = member_.names_of(absent);
    report_progress(context_, "waiting for " + names,
                    1 - 1.0 * absent.size() / member_.keys.size());
    if (absent.empty() || std::chrono::steady_clock::now() - start < Seconds(wait_seconds)) return;
    throw Error(ErrorKind::system,
                fmt::format("{} did not come within {:g} s; all must use the same server and the "
                            "group {}, or allow a longer --wait",
                            names, wait_seconds, member_.group.fingerprint));
  };
  await(
      ticket_.request("GET", "/rounds/0"), 0,
      [&](http::Incoming& body) { listed = body.text(longest_text); }, while_waiting);
  const std::vector<Entry> entries = from_server([&] { return read_entries(listed); });
  masker_ = std::make_unique<Masker>(member_, agree_on_run(member_, entry, entries));
}

std::vector<double> Attendance::exchange(const Round& round, std::span<const double> message) {
  if (!masker_) throw std::logic_error("a round was begun before the owners had met");
  const Words masked = masker_->mask_next(thread_count(context_), message);
  const crypto::Bytes sent = std::as_bytes(std::span(masked));
  std::vector<double> answer(round.answer_size());
  const std::span<std::byte> received = std::as_writable_bytes(std::span(answer));
  const auto take = [&](http::Incoming& body) {
    if (body.unread() != std::ssize(received)) {
      throw Error(ErrorKind::system, "the server's answer has the wrong size");
    }
    body.read(received);
  };
  await(ticket_.request("PUT", fmt::format("/rounds/{}", rounds()), sent, text_of(round)), rounds(),
        take, [&](const std::vector<int>& /*awaited*/) { check_stop(context_); });
  check_answer(round, answer);
  masker_->hear(received);
  bytes_sent_ += std::ssize(sent);
  bytes_received_ += std::ssize(received);
  return answer;
}

void Attendance::await(http::Request request, std::int64_t number,
                       const std::function<void(http::Incoming&)>& take,
                       const std::function<void(const std::vector<int>&)>& while_waiting) try {
  while (true) {
    std::optional<std::string> standing;
    client_.send(request, [&](int status, http::Incoming& body) {
      standing = status == 200 ? std::nullopt : std::optional(body.text(longest_text));
      if (!standing) take(body);
    });
    if (!standing) return;
    while_waiting(standing_in(*standing).awaited);
    request = ticket_.request("GET", fmt::format("/rounds/{}", number));
  }
} catch (const http::Refusal& refusal) {
  const std::string cause = refusal.status() == 410   ? cause_of_abort()
                            : refusal.status() == 404 ? "the server has restarted, or forgotten it"
                                                      : refusal.what();
  throw Error(ErrorKind::system,
              "the run was aborted: " + cause + "; all owners have to start again");
}

Standing Attendance::standing_in(std::string_view text) const {
  return from_server([&] { return read_standing(text, static_cast<int>(member_.keys.size())); });
}

std::string Attendance::cause_of_abort() {
  const Standing standing = standing_in(client_.send(ticket_.request("GET")));
  const std::string blamed = member_.names_of(standing.blamed);
  const std::string early =
      masker_ ? "" : " before " + member_.names_of(standing.awaited) + " came";
  switch (standing.phase) {
    case Phase::left:
      return blamed + " left" + early;
    case Phase::silent:
      return blamed + " fell silent" + early;
    case Phase::disagreed:
      return "the owners took different steps, as different versions of gapless may";
    case Phase::uncancelled:
      return "the owners' masks did not cancel";
    case Phase::unsolvable:
      return "the server could not solve the sums, where a larger --ridge may help";
    default:
      return "the server ended it";
  }
}

}  // namespace gapless::federation
