#include "scale/budget.hpp"

#include <algorithm>
#include <string>

#include "gapless/error.hpp"
#include "scale/plan.hpp"

namespace gapless {

std::int64_t host_budget(const Context& context) {
  const bool is_capped = context.memory > 0 && context.device != DeviceKind::cuda;
  return is_capped ? std::min(context.memory, free_host_bytes()) : free_host_bytes();
}

void require_memory(std::string_view work, std::int64_t needed, std::int64_t free) {
  if (needed <= free) return;
  const auto spelled = [](std::int64_t bytes) {
    return std::to_string(bytes) + " bytes (" + bytes_in_words(bytes) + ")";
  };
  throw Shortage(std::string(work) + " needs " + spelled(needed) + " of memory, and " +
                     spelled(std::max<std::int64_t>(0, free)) +
                     " are free; allow more with --memory, or free some",
                 work, needed - free);
}

}  // namespace gapless
