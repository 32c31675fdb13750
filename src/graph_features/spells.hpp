// Long work, cut into spells between which the caller hears of progress and can stop it.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/parallel.hpp"
#include "core/progress.hpp"

namespace gapless {

/// Calls `take(first, count)` on `[0, total)`, in multiples of `batch` that last long enough for
/// the time between them not to count.
template <class Take>
void in_spells(std::int64_t total, std::int64_t batch, Take take) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds short_spell(150);
  for (std::int64_t first = 0, size = batch; first < total;) {
    const std::int64_t count = std::min(size, total - first);
    const Clock::time_point start = Clock::now();
    take(first, count);
    first += count;
    const Clock::duration taken = Clock::now() - start;
    if (taken < short_spell) size *= 2;
    if (taken > 4 * short_spell && size > batch) size /= 2;
  }
}

/// Calls `task(tool, index)` for each index below `count`. Each thread that takes part has a tool
/// of its own from `make_tool()`. Returns those.
template <class MakeTool, class Task>
auto share_with_tools(const Context& context, std::string_view stage, int threads,
                      std::int64_t count, MakeTool make_tool, Task task) {
  std::vector<std::optional<decltype(make_tool())>> tools(threads);
  in_spells(count, threads, [&](std::int64_t first, std::int64_t size) {
    report_progress(context, stage, static_cast<double>(first) / static_cast<double>(count));
    std::atomic<std::int64_t> next = first;
    parallel_for(threads, threads, [&](std::int64_t thread) {
      auto& tool = tools[thread];
      for (std::int64_t index = next++; index < first + size; index = next++) {
        task(tool ? *tool : tool.emplace(make_tool()), index);
      }
    });
  });
  return tools;
}

}  // namespace gapless
