#include "service/server_link.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/cells.hpp"
#include "core/progress.hpp"
#include "crypto/bytes.hpp"
#include "privacy/public_vectors.hpp"
#include "service/protocol.hpp"

namespace gapless::service {
namespace {

std::string random_word() {
  return crypto::to_hex(crypto::random_block());
}

void show(const Context& context, const JobStatus& status) {
  if (status.state == JobState::gathering) {
    report_progress(
        context, fmt::format("waiting for owners: {} of {}", status.owners_present, status.owners),
        static_cast<double>(status.owners_present) / status.owners);
  } else if (status.state == JobState::queued) {
    report_progress(context, fmt::format("number {} in the queue", status.position), 0);
  } else {
    report_progress(context, "server: " + status.stage, status.fraction);
  }
}

}  // namespace

ServerLink::ServerLink(const Context& context, const Remote& remote)
    : context_(context),
      remote_(remote),
      client_(context, remote),
      info_(info_in(client_.send({.target = "/v1"}))) {}

void ServerLink::require(bool holds, std::string_view fault) const {
  if (holds) return;
  throw Error(ErrorKind::system,
              fmt::format("{}: the server's answer cannot be used: {}", remote_.url, fault));
}

void ServerLink::fetch(const http::Request& request, std::int64_t most_cells,
                       const Receiver& receive) {
  constexpr std::int64_t header_bytes = 4096;
  client_.send(request, [&](int /*status*/, http::Incoming& response) {
    require(response.header(checksum_header).has_value(), "it has no checksum");
    require((response.unread() - header_bytes) / 8 <= most_cells, "it is too long");
    try {
      ArrayReader reader(response);
      receive(reader);
      reader.finish();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::bad_input) throw;
      require(false, error.what());
    }
  });
}

PublicVectors ServerLink::public_vectors(std::int64_t rows) {
  Matrix matrix;
  fetch({.target = fmt::format("/v1/public?rows={}", rows)}, rows * privacy::most_vectors,
        [&](ArrayReader& reader) { matrix = reader.dense(); });
  require(std::holds_alternative<PublicVectors>(matrix) && row_count(matrix) == rows,
          "its public vectors have the wrong type or shape");
  PublicVectors vectors = std::get<PublicVectors>(std::move(matrix));
  try {
    privacy::normalised_vectors(vectors);
  } catch (const Error& error) {
    throw Error(error.kind(), remote_.url + ": " + error.what());
  }
  return vectors;
}

JobStatus ServerLink::await(http::Request request, JobStatus status) {
  // The server answers as soon as the job ends, so this only paces the progress bar.
  request.wait_seconds = context_.progress ? 0.25 : 5;
  request.target += fmt::format("?wait={}", request.wait_seconds);
  while (!status.has_ended()) {
    show(context_, status);
    status = status_in(client_.send(request));
  }
  if (status.state == JobState::done) return status;
  throw Error(status.cause == Cause::input ? ErrorKind::bad_option : ErrorKind::system,
              remote_.url + ": " + status.error);
}

void ServerLink::forget(http::Request request) const {
  // After Ctrl-C the usual client would not even begin, and the user should not wait long.
  constexpr double brief_seconds = 2;
  Remote hasty = remote_;
  hasty.patience_seconds = std::min(brief_seconds, hasty.patience_seconds);
  request.method = "DELETE";
  try {
    http::Client({}, hasty).send_once(request, [](int /*status*/, http::Incoming& /*response*/) {});
  } catch (const Error&) {
    return;  // It was never there, or it will expire.
  }
}

FillSummary ServerLink::run(const JobOptions& options, const ArrayBody& upload,
                            std::int64_t result_cells, const Receiver& receive) {
  const http::Request job{
      .target = std::string(jobs_path) + random_word(),
      .headers = {{secret_header, random_word()}, {instance_header, info_.instance}}};
  http::Request put{"PUT", job.target + query_of(options), upload.headers(), upload.pieces()};
  put.headers.insert(put.headers.end(), job.headers.begin(), job.headers.end());
  FillSummary summary;
  try {
    report_progress(context_, "sending", 0);
    summary = await(job, status_in(client_.send(put))).summary;
    report_progress(context_, "receiving", 0);
    fetch({.target = job.target + "/result", .headers = job.headers}, result_cells, receive);
  } catch (...) {
    forget(job);
    throw;
  }
  forget(job);
  return summary;
}

}  // namespace gapless::service
