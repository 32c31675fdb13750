#include "service/upload.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/cells.hpp"
#include "core/require.hpp"
#include "scale/plan.hpp"
#include "survey/check_table.hpp"

namespace gapless::service {
namespace {

void check_cells(const Upload& upload) {
  const Matrix& values = upload.table.values;
  const auto is_inside = [rows = row_count(values), columns = column_count(values)](Cell cell) {
    return cell.row >= 0 && cell.row < rows && cell.column >= 0 && cell.column < columns;
  };
  require_option(std::ranges::all_of(upload.wanted, is_inside),
                 "a wanted cell lies outside the matrix");
}

/// The fill of a joint job must not fail for all on the values of one.
void check_values(const Matrix& values) {
  constexpr double largest = 1e100;
  bool has_value = false;
  bool is_in_range = true;
  for_each_known(values, [&](std::int64_t /*row*/, std::int64_t /*column*/, double value) {
    has_value = true;
    is_in_range = is_in_range && std::abs(value) <= largest;
  });
  require_option(has_value && is_in_range,
                 "in a joint job each matrix needs a known value, and none beyond 1e100");
}

crypto::Block digest_of(const Matrix& values) {
  ArrayBody body;
  body.add(values);
  crypto::Block digest{};
  for (const crypto::Bytes piece : body.pieces()) digest = crypto::digest({digest, piece});
  return digest;
}

}  // namespace

std::int64_t Upload::result_bytes() const {
  if (!wanted.empty()) return 8 * std::ssize(wanted);
  // More than any limit, and still safe to multiply.
  constexpr std::int64_t vast = std::int64_t{1} << 58;
  const std::int64_t cells = std::min(vast, row_count(table.values) * column_count(table.values));
  return cells * (std::holds_alternative<DenseMatrix<float>>(table.values) ? 4 : 8);
}

Store::Store(std::int64_t job_bytes, std::int64_t held_bytes)
    : job_bytes_(job_bytes),
      ledger_(held_bytes, {503, "the server's memory is taken by other jobs; try again later"}) {}

std::int64_t Store::charge_for(std::string_view what, std::int64_t bytes) const {
  if (bytes > job_bytes_) {
    throw http::Refusal(413, fmt::format("{} of {} bytes is over this server's limit of {} ({})",
                                         what, bytes, job_bytes_, bytes_in_words(job_bytes_)));
  }
  return std::min(job_bytes_, std::max(bytes, least_charge));
}

Reservation Store::reserve(std::string_view what, std::int64_t bytes) {
  return {ledger_, charge_for(what, bytes)};
}

Upload Store::receive(http::Incoming& message, const JobOptions& options, Reservation room) const {
  Upload upload{std::move(room)};
  ArrayReader reader(message);
  Matrix& values = upload.table.values;
  values = options.sparse_columns ? reader.sparse(*options.sparse_columns) : reader.dense();
  if (reader.has_more()) upload.wanted = reader.cells();
  reader.finish();

  check_table(upload.table);
  check_cells(upload);
  upload.room.grow_to(charge_for("a result", upload.result_bytes()));
  if (options.join.owners > 1) {
    check_values(values);
    upload.content = digest_of(values);
  }
  return upload;
}

}  // namespace gapless::service
