#include "gapless/federate.hpp"

#include <fmt/core.h>

#include "core/require.hpp"
#include "crypto/secret_file.hpp"
#include "federation/search.hpp"
#include "meeting/attendance.hpp"
#include "scale/budget.hpp"

namespace gapless {
namespace {

using namespace federation;

/// Refuses, before the others are kept waiting, what the server would refuse in some round.
void check_size(const RoundLimits& limits, const Round& round) {
  require_option(round.rank <= limits.rank,
                 fmt::format("this server takes a --rank of {} at most", limits.rank));
  constexpr double numbers_per_mebibyte = 1 << 17;
  require_option(
      limits.admit(round),
      fmt::format("{} rows at rank {} make messages of {:.3g} MiB, and this server takes "
                  "{:.3g} MiB; use fewer rows or a lower --rank",
                  round.rows, round.rank, round.message_size() / numbers_per_mebibyte,
                  limits.message_size / numbers_per_mebibyte));
}

}  // namespace

Federated federate(const Context& context, const FederateOptions& options, const Table& table) {
  require_option(context.device != DeviceKind::cuda,
                 "federate computes on the CPU only; leave out --device cuda");
  require_option(options.wait_seconds > 0, "--wait must be above 0");
  const Membership member = read_membership(options.group_file, options.identity_file);
  const FillOptions fill{.method = Method::als,
                         .rank = options.rank,
                         .ridge = options.ridge,
                         .min = options.min,
                         .max = options.max};
  OwnColumns columns(context, fill, table, member.seat);

  Attendance attendance(context, options.remote, member);
  const std::int64_t rows = std::ssize(columns.order().rows);
  check_size(attendance.limits(), {rows, options.rank.value_or(1)});
  // A message is held both plain and masked.
  require_memory("a round", 16 * longest_message(rows, fill), host_budget(context));
  attendance.join(terms_of(member.group, columns.order(), fill, context.seed),
                  options.wait_seconds);
  JointFit fit = fit_together(columns, fill, attendance);
  attendance.finish();

  FilledTable filled = columns.fill(std::move(fit));
  if (auto warning = crypto::exposure_warning(options.identity_file)) {
    filled.summary.warnings.push_back(std::move(*warning));
  }
  return {std::move(filled), member.group, attendance.rounds(), attendance.bytes_sent(),
          attendance.bytes_received()};
}

}  // namespace gapless
