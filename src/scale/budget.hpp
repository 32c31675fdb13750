// The host's memory, for work that is planned before it starts.
#pragma once

#include <cstdint>
#include <string_view>

#include "gapless/context.hpp"

namespace gapless {

/// What is free, within `Context::memory` unless that is a cap on a GPU.
std::int64_t host_budget(const Context& context);

/// Throws, with both numbers, if `work` needs more than is free.
void require_memory(std::string_view work, std::int64_t needed, std::int64_t free);

}  // namespace gapless
