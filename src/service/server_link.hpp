// The client's side of the API. It knows nothing of masks, and believes nothing that it can check.
#pragma once

#include "gapless/masking.hpp"
#include "http/client.hpp"
#include "service/arrays.hpp"
#include "service/job_options.hpp"
#include "service/job_status.hpp"

namespace gapless::service {

class ServerLink {
 public:
  /// May be called again, if the transfer was cut.
  using Receiver = std::function<void(ArrayReader&)>;

  /// Asks the server about itself.
  ServerLink(const Context& context, const Remote& remote);

  [[nodiscard]] int max_rank() const { return info_.max_rank; }
  PublicVectors public_vectors(std::int64_t rows);

  /// Runs one job, at most once however often a request must be repeated. Whatever happens, the
  /// server is then told to forget it.
  FillSummary run(const JobOptions& options, const ArrayBody& upload, std::int64_t result_cells,
                  const Receiver& receive);

  /// Throws, and blames the server, unless `holds`.
  void require(bool holds, std::string_view fault) const;

 private:
  void fetch(const http::Request& request, std::int64_t most_cells, const Receiver& receive);
  JobStatus await(http::Request request, JobStatus status);
  void forget(http::Request request) const;

  const Context& context_;
  const Remote& remote_;
  http::Client client_;
  ServerInfo info_;
};

}  // namespace gapless::service
