#pragma once

#include "meeting/meetings.hpp"

namespace gapless::federation {

/// Hands an exchange on, and lets a test see or spoil its bodies.
class Tap final : public http::Exchange {
 public:
  explicit Tap(http::Exchange& inner) : inner_(inner) {}

  [[nodiscard]] std::string_view method() const override { return inner_.method(); }
  [[nodiscard]] std::string_view path() const override { return inner_.path(); }
  [[nodiscard]] const http::Headers& query() const override { return inner_.query(); }
  [[nodiscard]] bool is_wanted() const override { return inner_.is_wanted(); }
  [[nodiscard]] std::int64_t unread() const override { return inner_.unread(); }
  [[nodiscard]] std::optional<std::string> header(std::string_view name) const override {
    return inner_.header(name);
  }

  void read(std::span<std::byte> bytes) override {
    inner_.read(bytes);
    on_read(bytes);
  }

  void reply(int status, const http::Headers& headers, const http::Body& body) override {
    std::vector<std::byte> bytes;
    for (const auto piece : body) bytes.insert(bytes.end(), piece.begin(), piece.end());
    on_reply(status, bytes);
    inner_.reply(status, headers, {bytes});
  }

  std::function<void(std::span<std::byte>)> on_read = [](auto) {};
  std::function<void(int, std::vector<std::byte>&)> on_reply = [](int, auto&) {};

 private:
  http::Exchange& inner_;
};

/// The routes of federations alone, on loopback.
struct MeetingPlace {
  explicit MeetingPlace(
      const MeetingLimits& limits = {.idle_seconds = 600},
      const std::function<void(Tap&)>& prepare = [](Tap&) {})
      : meetings(limits, [](const std::string&) {}),
        listener({}, [this, prepare](http::Exchange& exchange) {
          Tap tap(exchange);
          prepare(tap);
          meetings.handle(tap);
        }) {}

  Meetings meetings;
  http::Listener listener;
};

}  // namespace gapless::federation
