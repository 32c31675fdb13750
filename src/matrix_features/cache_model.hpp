#pragma once

#include <cstdint>

#include "gapless/context.hpp"
#include "kernels/pattern_steps.hpp"

namespace gapless {

/// The misses when the nonzeros of a pattern in the host's memory are read in order, through
/// `lines` lines that each start at the column that missed. Exact, and so on one thread.
std::int64_t cache_loads(const Context& context, const SparsePattern& pattern, int line_size,
                         int lines);

}  // namespace gapless
