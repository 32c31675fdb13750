// What one client sends for a job, and what it gets back.
#pragma once

#include <vector>

#include "crypto/bytes.hpp"
#include "gapless/table.hpp"
#include "http/ledger.hpp"
#include "service/arrays.hpp"
#include "service/job_options.hpp"

namespace gapless::service {

using http::Ledger;
using http::Reservation;

/// What a job is taken to hold for as long as it is known, so that tiny and failed ones are bounded
/// in number too.
constexpr std::int64_t least_charge = 16 << 10;

struct Upload {
  Reservation room;  ///< For the upload, and later for its result.
  Table table;
  std::vector<Cell> wanted;  ///< Empty if the whole matrix is.
  crypto::Block content{};   ///< In a joint job, a digest by which the owners are ordered.

  [[nodiscard]] std::int64_t result_bytes() const;
};

struct Result {
  Reservation room;
  Matrix values;  ///< Dense. One column, if cells were listed.
  ArrayBody body;
  http::Headers headers;
};

/// The memory for uploads and results.
class Store {
 public:
  Store(std::int64_t job_bytes, std::int64_t held_bytes);

  /// Throws a `Refusal`: 413 if `what` will never fit, or 503 if it does not now.
  Reservation reserve(std::string_view what, std::int64_t bytes);
  /// Reads and checks a body that `room` was reserved for.
  Upload receive(http::Incoming& message, const JobOptions& options, Reservation room) const;

  [[nodiscard]] std::int64_t held_bytes() const { return ledger_.taken(); }

 private:
  [[nodiscard]] std::int64_t charge_for(std::string_view what, std::int64_t bytes) const;

  std::int64_t job_bytes_;
  Ledger ledger_;
};

}  // namespace gapless::service
