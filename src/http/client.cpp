#include "http/client.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "http/connection.hpp"
#include "http/error_body.hpp"
#include "http/url.hpp"

namespace gapless::http {
namespace {

// A larger body waits for the server's leave, so that a refusal comes before the upload.
constexpr std::int64_t small_body = 64 << 10;
// A server that has never answered is more likely misnamed than restarting.
constexpr double first_patience = 2;

std::string reason_for(int status, Incoming& response) {
  constexpr std::int64_t longest_reason = 4096;
  const std::string body = response.unread() <= longest_reason ? response.text(longest_reason) : "";
  return message_in(body).value_or("the answer is " + status_text(status));
}

}  // namespace

struct Client::State {
  Remote remote;
  Url url;
  StopCheck check_stop;
  std::optional<TlsSettings> tls;
  std::unique_ptr<Connection> kept;  ///< Null unless it is between two requests.
  bool has_answered = false;

  std::unique_ptr<Connection> take_connection() {
    if (kept && !kept->has_hung_up()) return std::move(kept);
    kept.reset();
    const double patience = remote.patience_seconds;
    auto connection = std::make_unique<Connection>(
        connect_to(url.host, url.port, after(patience), check_stop), patience, check_stop);
    if (tls) connection->secure(tls->connect(connection->socket(), url.host));
    return connection;
  }

  [[nodiscard]] std::string head_of(const Request& request, bool asks_leave) const {
    Headers headers = request.headers;
    headers.emplace_back("Host", url.authority());
    if (request.method != "GET") {
      headers.emplace_back("Content-Length", std::to_string(size_of(request.body)));
    }
    if (!remote.token.empty()) headers.emplace_back("Authorization", "Bearer " + remote.token);
    if (asks_leave) headers.emplace_back("Expect", "100-continue");
    return head_text(fmt::format("{} {}{} HTTP/1.1", request.method, url.prefix, request.target),
                     headers);
  }

  static Head next_head(Connection& connection, Clock::time_point deadline) {
    std::optional<Head> head;
    try {
      head = parse_response_head(connection.read_head(deadline));
    } catch (const Refusal&) {
      head.reset();
    }
    if (!head) throw Error(ErrorKind::system, "the answer is not HTTP; check the URL");
    return std::move(*head);
  }

  /// Sends the request, and gives the head of its answer.
  Head ask(Connection& connection, const Request& request) const {
    const bool asks_leave = size_of(request.body) > small_body;
    connection.write(head_of(request, asks_leave), asks_leave ? Body{} : request.body);
    if (asks_leave) {
      // Some proxies never give leave.
      if (connection.has_input(after(2))) {
        Head early = next_head(connection, after(remote.patience_seconds));
        early.keeps_alive = false;
        if (early.status >= 200) return early;
      }
      connection.write({}, request.body);
    }
    const Clock::time_point deadline = after(remote.patience_seconds + request.wait_seconds);
    while (Clock::now() < deadline) {
      Head head = next_head(connection, deadline);
      if (head.status >= 200) return head;
    }
    throw Silent();
  }

  void exchange(const Request& request, const Reader& read) {
    std::unique_ptr<Connection> connection;
    Head head;
    try {
      connection = take_connection();
      head = ask(*connection, request);
    } catch (const Broken&) {
      throw;
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::interrupted) throw;
      throw Error(error.kind(), url.text() + ": " + error.what());
    }
    has_answered = true;
    Received<Incoming> response(*connection, head);
    if (head.status >= 300) {
      throw Refusal(head.status, url.text() + ": " + reason_for(head.status, response));
    }
    if (!head.length) throw Error(ErrorKind::system, url.text() + ": the answer states no length");
    try {
      read(head.status, response);
    } catch (const Refusal& misfit) {
      throw Error(ErrorKind::system, url.text() + ": the answer is malformed: " + misfit.what());
    }
    if (head.keeps_alive && response.unread() == 0) kept = std::move(connection);
  }

  /// Pauses grow, and differ between clients, so that those turned away do not return together.
  void pause(int attempt, Clock::time_point deadline) const {
    const double spread = Random(Clock::now().time_since_epoch().count(), 0).uniform(0);
    const double seconds = std::min(2.0, std::ldexp(0.05, attempt)) * (0.5 + spread / 2);
    wait_for(-1, 0, std::min(deadline, after(seconds)), check_stop);
  }
};

Client::Client(const Context& context, const Remote& remote)
    : state_(new State{remote, parse_url(remote.url), [context] { check_stop(context); }}) {
  if (state_->url.is_tls) state_->tls = TlsSettings::for_client(remote.trusted_certificates);
}

Client::~Client() = default;

void Client::send_once(const Request& request, const Reader& read) {
  try {
    state_->exchange(request, read);
  } catch (const Broken& broken) {
    throw Broken(state_->url.text() + ": " + broken.what());
  }
}

void Client::send(const Request& request, const Reader& read) {
  const double patience = state_->remote.patience_seconds;
  Clock::time_point first_failure = Clock::time_point::max();
  for (int attempt = 0;; ++attempt) {
    // Whether to try again; if so, after a pause.
    const auto waits = [&](double seconds) {
      first_failure = std::min(first_failure, Clock::now());
      const Clock::time_point deadline = after(seconds) - (Clock::now() - first_failure);
      if (Clock::now() >= deadline) return false;
      state_->pause(attempt, deadline);
      return true;
    };
    const auto fail = [&](const Broken& broken, std::string_view advice) {
      throw Broken(fmt::format("{}: {}; {}", state_->url.text(), broken.what(), advice));
    };
    try {
      return state_->exchange(request, read);
    } catch (const Refusal& refusal) {
      if (!refusal.is_temporary() || !waits(patience)) throw;
    } catch (const Silent& silent) {
      fail(silent, "check the server, or allow more --patience");
    } catch (const Broken& broken) {
      if (!waits(state_->has_answered ? patience : std::min(patience, first_patience))) {
        fail(broken, "check that the server runs, and that the URL has its port and scheme");
      }
    }
  }
}

std::string Client::send(const Request& request) {
  std::string body;
  send(request, [&](int /*status*/, Incoming& response) { body = response.text(1 << 20); });
  return body;
}

}  // namespace gapless::http
