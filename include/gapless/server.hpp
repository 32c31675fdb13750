// The server that completes masked tables for others, and where federations meet.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/masking.hpp"

namespace gapless {

struct ServerLimits {
  /// Of one upload or result. 0 means 4 GiB, or `held_bytes` if that is less.
  std::int64_t job_bytes = 0;
  /// Of all uploads and results together. 0 means a quarter of the free memory.
  std::int64_t held_bytes = 0;
  int rank = 512;
  int queued_jobs = 64;
  int connections = 256;
  double idle_seconds = 30;
  /// A job that nobody asks about for so long is dropped, and a joint job waits no longer for its
  /// owners.
  double expiry_seconds = 600;
  double run_seconds = 3600;
};

struct ServerOptions {
  std::string host = "127.0.0.1";  ///< Any but a loopback address needs a token and a certificate.
  int port = 8750;                 ///< 0 takes any that is free.
  std::vector<std::string> tokens;
  // PEM files.
  std::string certificate;
  std::string certificate_key;

  std::optional<PublicVectors> vectors;
  /// Of random vectors, where none are given; 4 by default. They follow from the context's seed.
  std::optional<int> vector_count;

  ServerLimits limits;
  /// Gets lines without data or secrets, on any thread.
  std::function<void(const std::string&)> log;
};

/// Serves on threads of its own for as long as it lives. Each GPU that the context lists runs one
/// job at a time, and `Context::memory` is for each. The context's callbacks are not used.
class Server {
 public:
  Server(const Context& context, const ServerOptions& options);
  /// Cuts all connections, and drops all jobs.
  ~Server();

  /// Such as "http://127.0.0.1:8750", with the port that was taken.
  [[nodiscard]] std::string url() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gapless
