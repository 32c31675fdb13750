#include "http/conversation.hpp"

#include <strings.h>

#include <new>

#include "crypto/bytes.hpp"
#include "http/error_body.hpp"
#include "http/url.hpp"

namespace gapless::http {
namespace {

class Turn final : public Received<Exchange> {
 public:
  explicit Turn(const Conversation& conversation)
      : Received(conversation.connection, {}), conversation_(conversation) {}

  Turn(const Conversation& conversation, Head head)
      : Received(conversation.connection, std::move(head)), conversation_(conversation) {
    const std::size_t mark = head_.target.find('?');
    if (mark != std::string::npos) query_ = parse_query(head_.target.substr(mark + 1));
    awaits_leave_ = ::strcasecmp(head_.header("Expect").value_or("").c_str(), "100-continue") == 0;
  }

  [[nodiscard]] std::string_view method() const override { return head_.method; }
  [[nodiscard]] std::string_view path() const override {
    return std::string_view(head_.target).substr(0, head_.target.find('?'));
  }
  [[nodiscard]] const Headers& query() const override { return query_; }
  [[nodiscard]] bool is_wanted() const override {
    return !conversation_.is_stopping() && !connection_.has_hung_up();
  }

  void read(std::span<std::byte> bytes) override {
    if (std::exchange(awaits_leave_, false)) connection_.write(head_text(status_line(100), {}), {});
    try {
      Received::read(bytes);
    } catch (const Silent&) {
      throw Refusal(408, "the body did not arrive in time");
    }
  }

  void reply(int status, const Headers& headers, const Body& body) override {
    Headers all = headers;
    if (status != 204) all.emplace_back("Content-Length", std::to_string(size_of(body)));
    all.emplace_back("Cache-Control", "no-store");
    all.emplace_back("X-Content-Type-Options", "nosniff");
    const bool goes_on = head_.keeps_alive && unread() == 0 && conversation_.allows_more;
    all.emplace_back("Connection", goes_on ? "keep-alive" : "close");
    std::string head = head_text(status_line(status), all);
    has_replied_ = true;
    if (conversation_.observer) conversation_.observer(status);
    connection_.write(std::move(head), head_.method == "HEAD" ? Body{} : body);
    goes_on_ = goes_on;
  }

  void refuse(const Refusal& refusal) {
    if (has_replied_) return;
    Headers headers{{"Content-Type", "application/json"}};
    if (refusal.is_temporary()) headers.emplace_back("Retry-After", "1");
    if (refusal.status() == 401) headers.emplace_back("WWW-Authenticate", "Bearer");
    reply(refusal.status(), headers, {crypto::bytes_of(error_body(refusal.what()))});
  }

  [[nodiscard]] bool goes_on() const { return goes_on_; }

 private:
  static std::string status_line(int status) { return "HTTP/1.1 " + status_text(status); }

  const Conversation& conversation_;
  Headers query_;
  bool awaits_leave_ = false;  ///< To send its body.
  bool has_replied_ = false;
  bool goes_on_ = false;
};

Head next_head(Connection& connection, double idle_seconds) {
  try {
    std::optional<Head> head = parse_request_head(connection.read_head(after(idle_seconds)));
    if (!head) throw Refusal(400, "the request is not HTTP/1.1");
    if (!head->length)
      throw Refusal(411, "a body needs a Content-Length, and cannot come in chunks");
    return std::move(*head);
  } catch (const Silent&) {
    throw Refusal(408, "the headers did not arrive in time");
  }
}

void answer(Turn& turn, const Listener::Handler& handler) {
  try {
    handler(turn);
    turn.refuse({503, "the server is stopping"});
  } catch (const Broken&) {
    throw;
  } catch (const Refusal& refusal) {
    turn.refuse(refusal);
  } catch (const Error& error) {
    const bool is_clients =
        error.kind() == ErrorKind::bad_input || error.kind() == ErrorKind::bad_option;
    turn.refuse({is_clients ? 400 : 500, error.what()});
  } catch (const std::bad_alloc&) {
    turn.refuse({503, "the server is out of memory"});
  } catch (const std::exception&) {
    turn.refuse({500, "the server failed"});
  }
}

}  // namespace

std::optional<std::string> Exchange::parameter(std::string_view name) const {
  for (const auto& [own_name, value] : query()) {
    if (own_name == name) return value;
  }
  return std::nullopt;
}

void Exchange::reply_json(int status, std::string_view json) {
  reply(status, {{"Content-Type", "application/json"}}, {crypto::bytes_of(json)});
}

void Conversation::hold() const {
  try {
    while (connection.has_input(after(idle_seconds))) {
      Turn turn(*this, next_head(connection, idle_seconds));
      answer(turn, handler);
      if (!turn.goes_on()) return connection.linger();
    }
  } catch (const Refusal& malformed) {
    Turn(*this).refuse(malformed);
    connection.linger();
  }
}

}  // namespace gapless::http
