#pragma once

#include <cstdint>
#include <functional>

#include "gapless/context.hpp"

namespace gapless {

/// The number of threads that `context` asks for, at least 1.
int thread_count(const Context& context);

/// Calls `task(0)` to `task(count - 1)` on up to `threads` threads. Tasks are cut without regard
/// to the number of threads, so that results cannot depend on it. If several tasks throw, the
/// exception of the first is the one that arrives.
void parallel_for(int threads, std::int64_t count, const std::function<void(std::int64_t)>& task);

/// Cuts `[0, count)` into ranges of `grain` and calls `task(begin, end)` for each.
void parallel_ranges(int threads, std::int64_t count, std::int64_t grain,
                     const std::function<void(std::int64_t, std::int64_t)>& task);

/// As `parallel_for`, for a few long tasks: `task(index, threads of its own)` may run parallel
/// loops itself, which inside any other task run on one thread.
void parallel_teams(int threads, std::int64_t count,
                    const std::function<void(std::int64_t, int)>& task);

}  // namespace gapless
