#include "service/job_routes.hpp"

#include <fmt/core.h>

#include "core/require.hpp"
#include "service/protocol.hpp"
#include "service/spelling.hpp"

namespace gapless::service {
namespace {

Claim claim_of(const http::Exchange& exchange, std::string_view id) {
  constexpr std::size_t shortest_secret = 16;
  require_option(is_word(id), "a job's id is 1 to 64 letters, digits, '-' or '_'");
  const std::string secret = exchange.header(secret_header).value_or("");
  require_option(secret.size() >= shortest_secret,
                 fmt::format("a job needs the header {}, with at least {} random characters",
                             secret_header, shortest_secret));
  return {crypto::digest({crypto::bytes_of(id), crypto::bytes_of(secret)}),
          exchange.header(instance_header)};
}

crypto::Block print_of(const http::Exchange& exchange, const JobOptions& options) {
  const std::string head = fmt::format("{} {} {}", query_of(options), exchange.unread(),
                                       lower_case(exchange.header(checksum_header).value_or("")));
  return crypto::digest({crypto::bytes_of(head)});
}

void put_job(http::Exchange& exchange, const Claim& claim, JobBoard& board, Store& store,
             int max_rank) {
  JobOptions options = options_in(exchange.query());
  if (options.fill.rank > max_rank) {
    throw http::Refusal(413, fmt::format("the rank is over this server's limit of {}", max_rank));
  }
  options.fill.max_rank = std::min(options.fill.max_rank, max_rank);
  const crypto::Block print = print_of(exchange, options);
  if (const std::optional<JobStatus> status = board.repeated(claim, print)) {
    return exchange.reply_json(200, json_of(*status));
  }
  Reservation room = store.reserve("an upload", exchange.unread());
  Reservation place = board.reserve_place(options);
  const bool is_new = board.add(claim, print, options, std::move(place),
                                store.receive(exchange, options, std::move(room)));
  exchange.reply_json(is_new ? 201 : 200, json_of(board.status(claim)));
}

void tell_status(http::Exchange& exchange, const Claim& claim, JobBoard& board) {
  double seconds = 0;
  require_option(take(exchange.parameter("wait").value_or("0"), seconds) && seconds >= 0 &&
                     seconds <= longest_wait_seconds,
                 fmt::format("wait must be 0 to {} seconds", longest_wait_seconds));
  // The end of the job cuts a slice short; a client that has gone is noticed between two.
  constexpr double slice = 0.1;
  JobStatus status = board.status(claim);
  while (seconds > 0 && !status.has_ended() && exchange.is_wanted()) {
    status = board.status(claim, std::min(seconds, slice));
    seconds -= slice;
  }
  if (!exchange.is_wanted()) board.note_hang_up(claim);
  exchange.reply_json(200, json_of(status));
}

}  // namespace

void require_get(const http::Exchange& exchange) {
  if (is_one_of(exchange.method(), {"GET", "HEAD"})) return;
  throw http::Refusal(405, "this path does not take this method");
}

void answer_about_job(http::Exchange& exchange, JobBoard& board, Store& store, int max_rank) {
  const std::string_view rest = exchange.path().substr(jobs_path.size());
  const std::string_view id = rest.substr(0, rest.find('/'));
  const std::string_view part = rest.substr(id.size());
  if (!is_one_of(part, {"", "/result"})) throw http::Refusal(404, "there is no such path");
  const Claim claim = claim_of(exchange, id);
  if (part.empty() && exchange.method() == "PUT") {
    return put_job(exchange, claim, board, store, max_rank);
  }
  if (part.empty() && exchange.method() == "DELETE") {
    board.remove(claim);
    return exchange.reply(204, {}, {});
  }
  require_get(exchange);
  if (part.empty()) return tell_status(exchange, claim, board);
  const std::shared_ptr<const Result> result = board.result(claim);
  exchange.reply(200, result->headers, result->body.pieces());
}

}  // namespace gapless::service
