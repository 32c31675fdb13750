#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "backends/cpu/cpu.hpp"
#include "backends/cpu/routines.hpp"
#include "backends/reference/aligned.hpp"
#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {

const RoutineSet& routines_for(Instructions instructions);

/// What every CPU kernel runs on.
struct Engine {
  int threads;
  const RoutineSet* set;

  template <class T>
  [[nodiscard]] const Routines<T>& routines() const {
    if constexpr (std::is_same_v<T, float>) {
      return set->floats;
    } else {
      return set->doubles;
    }
  }

  /// Calls `task(begin, end)` on ranges of `grain` in parallel; returns the results in order.
  template <class Task>
  [[nodiscard]] auto map_ranges(std::int64_t count, std::int64_t grain, Task task) const {
    std::vector<decltype(task(count, count))> results(ceil_div(count, grain));
    parallel_ranges(threads, count, grain, [&](std::int64_t begin, std::int64_t end) {
      results[begin / grain] = task(begin, end);
    });
    return results;
  }
};

/// How many of `count` lines one task takes: enough tasks to balance many cores, and no more.
constexpr std::int64_t lines_per_task(std::int64_t count, std::int64_t at_least) {
  return std::max(at_least, ceil_div(count, 512));
}

/// Reusable memory that starts on a cache line, where vector loads are fastest.
template <class T>
class Scratch {
 public:
  /// The content is not kept.
  T* reserve(std::int64_t size) {
    if (size > size_) {
      memory_.reset();
      size_ = 0;
      memory_.reset(static_cast<T*>(allocate_aligned(size * sizeof(T))));
      size_ = size;
    }
    return memory_.get();
  }

 private:
  struct Release {
    void operator()(T* memory) const noexcept { release_aligned(memory); }
  };

  std::unique_ptr<T, Release> memory_;
  std::int64_t size_ = 0;
};

}  // namespace gapless
