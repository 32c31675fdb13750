#include "core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/arithmetic.hpp"

namespace gapless {

int thread_count(const Context& context) {
  return context.threads > 0 ? context.threads : std::max(1, omp_get_max_threads());
}

void parallel_for(int threads, std::int64_t count, const std::function<void(std::int64_t)>& task) {
  if (threads <= 1 || count <= 1) {
    for (std::int64_t index = 0; index < count; ++index) task(index);
    return;
  }
  std::atomic<std::int64_t> first_failed = count;
  std::exception_ptr failure;
  // The team keeps one size from call to call: the runtime ends the threads a smaller one omits.
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::int64_t index = 0; index < count; ++index) {
    if (index > first_failed.load(std::memory_order_relaxed)) continue;
    try {
      task(index);
    } catch (...) {
#pragma omp critical(gapless_parallel_failure)
      if (index < first_failed) {
        first_failed = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(int threads, std::int64_t count, std::int64_t grain,
                     const std::function<void(std::int64_t, std::int64_t)>& task) {
  parallel_for(threads, ceil_div(count, grain), [&](std::int64_t range) {
    task(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace gapless
