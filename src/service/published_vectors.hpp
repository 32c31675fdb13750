#pragma once

#include <optional>

#include "gapless/server.hpp"
#include "http/listener.hpp"
#include "service/upload.hpp"

namespace gapless::service {

/// The server's public vectors. Random ones follow from the seed, so a restart does not change
/// them.
class PublishedVectors {
 public:
  /// Throws if no client would take them.
  PublishedVectors(const ServerOptions& options, std::uint64_t seed);

  [[nodiscard]] int count() const { return count_; }
  /// Nothing if there are vectors for any number.
  [[nodiscard]] std::optional<std::int64_t> rows() const;

  /// Answers GET /v1/public.
  void send(http::Exchange& exchange, Store& store) const;

 private:
  std::optional<PublicVectors> given_;
  int count_;
  std::uint64_t seed_;
};

}  // namespace gapless::service
