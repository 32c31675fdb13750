// What both ends of HTTP share. Every body has a stated length.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gapless/error.hpp"

namespace gapless::http {

using Headers = std::vector<std::pair<std::string, std::string>>;
/// Pieces that are sent one after the other, without a copy.
using Body = std::vector<std::span<const std::byte>>;

/// A connection failed, was cut or fell silent. The request may or may not have taken effect.
class Broken : public Error {
 public:
  explicit Broken(const std::string& message) : Error(ErrorKind::system, message) {}
};

/// An answer with a status of 400 or more, whose body is {"error": message}. A handler throws it
/// to send one, and the client throws it on getting one. Its kind follows from the status.
class Refusal : public Error {
 public:
  Refusal(int status, const std::string& message);

  [[nodiscard]] int status() const { return status_; }
  /// 429 and 503: nothing was done, and the same request may succeed later.
  [[nodiscard]] bool is_temporary() const { return status_ == 429 || status_ == 503; }

 private:
  int status_;
};

/// A request or response whose head has arrived, and whose body may be read.
class Incoming {
 public:
  virtual ~Incoming() = default;

  /// Names match in any letter case.
  [[nodiscard]] virtual std::optional<std::string> header(std::string_view name) const = 0;
  /// The bytes of the body that have not been read yet.
  [[nodiscard]] virtual std::int64_t unread() const = 0;
  /// Fills `bytes` from the body. Throws `Refusal` (400) if fewer are left, or `Broken`.
  virtual void read(std::span<std::byte> bytes) = 0;

  /// The rest of the body. Throws `Refusal` (413) if it is longer than `limit`.
  std::string text(std::int64_t limit);
};

/// Whether `host`, a name or an address without brackets, can only mean this machine. It asks no
/// name server.
bool is_loopback(std::string_view host);

}  // namespace gapless::http
