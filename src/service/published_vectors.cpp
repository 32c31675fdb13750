#include "service/published_vectors.hpp"

#include <fmt/core.h>

#include "core/require.hpp"
#include "privacy/public_vectors.hpp"
#include "service/spelling.hpp"

namespace gapless::service {
namespace {

void reply_with(http::Exchange& exchange, const PublicVectors& vectors) {
  ArrayBody body;
  body.add(vectors);
  exchange.reply(200, body.headers(), body.pieces());
}

}  // namespace

PublishedVectors::PublishedVectors(const ServerOptions& options, std::uint64_t seed)
    : given_(options.vectors),
      count_(options.vector_count.value_or(privacy::usual_vector_count)),
      seed_(seed) {
  require_option(!given_ || !options.vector_count, "give --public or --public-count, not both");
  if (given_) count_ = static_cast<int>(privacy::normalised_vectors(*given_).columns);
  privacy::check_vector_count(count_);
}

std::optional<std::int64_t> PublishedVectors::rows() const {
  return given_ ? std::optional(given_->rows) : std::nullopt;
}

void PublishedVectors::send(http::Exchange& exchange, Store& store) const {
  std::int32_t rows = 0;
  require_option(take(exchange.parameter("rows").value_or(""), rows) && rows >= 1,
                 "give the table's number of rows, as in /v1/public?rows=100");
  if (!given_) {
    const Reservation room = store.reserve("a set of vectors", std::int64_t{8} * rows * count_);
    return reply_with(exchange, privacy::random_vectors(rows, count_, seed_));
  }
  if (rows != given_->rows) {
    throw http::Refusal(409, fmt::format("this server's public vectors have {} rows and the table "
                                         "has {}; give --public or --public-count",
                                         given_->rows, rows));
  }
  reply_with(exchange, *given_);
}

}  // namespace gapless::service
