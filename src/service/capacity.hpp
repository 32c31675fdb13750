#pragma once

#include "gapless/server.hpp"

namespace gapless::service {

/// What a server takes on, with nothing left to defaults.
struct Capacity {
  ServerLimits limits;
  std::int64_t worker_bytes = 0;  ///< Of the host's memory, for one fill.
};

/// Shares out `free_bytes` where the limits leave it open. Throws at one that is out of range.
Capacity capacity_of(const Context& context, ServerLimits limits, std::int64_t free_bytes);

}  // namespace gapless::service
