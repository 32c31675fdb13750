#include "service/capacity.hpp"

#include <algorithm>

#include "core/require.hpp"

namespace gapless::service {
namespace {

void require_span(double seconds, const std::string& option) {
  constexpr double year = 365 * 86400;
  require_option(seconds > 0 && seconds <= year, option + " must lie above 0 and within a year");
}

}  // namespace

Capacity capacity_of(const Context& context, ServerLimits limits, std::int64_t free_bytes) {
  require_option(std::min({limits.job_bytes, limits.held_bytes, context.memory}) >= 0,
                 "--max-job, --max-held and --memory must not be negative");
  require_option(limits.rank >= 1, "--max-rank must be at least 1");
  require_option(limits.queued_jobs >= 1, "--max-queue must be at least 1");
  require_option(limits.connections >= 1, "--max-connections must be at least 1");
  require_span(limits.idle_seconds, "--max-idle");
  require_span(limits.expiry_seconds, "--expiry");
  require_span(limits.run_seconds, "--max-run");

  constexpr std::int64_t usual_job_bytes = std::int64_t{4} << 30;
  if (limits.held_bytes == 0) limits.held_bytes = std::max(limits.job_bytes, free_bytes / 4);
  if (limits.job_bytes == 0) limits.job_bytes = std::min(usual_job_bytes, limits.held_bytes);
  require_option(limits.job_bytes <= limits.held_bytes, "--max-job must not be above --max-held");

  const bool caps_host = context.memory > 0 && context.device != DeviceKind::cuda;
  const std::int64_t workers = std::max<std::int64_t>(1, std::ssize(context.gpus));
  return {limits, caps_host ? context.memory : free_bytes / 2 / workers};
}

}  // namespace gapless::service
