// Entries go into lines by a counting sort. It is stable, so the number of threads that share it
// cannot show in the result.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "backends/reference/runs.hpp"
#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {

/// `walk(begin, end, visit)` calls `visit(line, index, value)` for a range of the entries.
template <class T, class Walk>
void counting_sort(int threads, std::int64_t known, Walk walk, const LineStore<T>& store) {
  // Each share counts for itself, which must not take more memory than its entries do.
  const std::int64_t shares =
      std::clamp<std::int64_t>(known / (4 * store.count + 4096), 1, threads);
  const std::int64_t grain = ceil_div(known + 1, shares);
  std::vector<std::int64_t> cursors(shares * store.count);
  const auto for_all = [&](auto visit) {
    parallel_ranges(threads, known, grain, [&](std::int64_t begin, std::int64_t end) {
      std::int64_t* own = cursors.data() + begin / grain * store.count;
      walk(begin, end, [own, visit](std::int32_t line, std::int32_t index, T value) {
        visit(own[line], index, value);
      });
    });
  };

  for_all([](std::int64_t& count, std::int32_t, T) { ++count; });
  std::int64_t next = 0;
  for (std::int64_t line = 0; line < store.count; ++line) {
    store.starts[line] = next;
    for (std::int64_t share = 0; share < shares; ++share) {
      next += std::exchange(cursors[share * store.count + line], next);
    }
  }
  store.starts[store.count] = next;
  for_all([store](std::int64_t& cursor, std::int32_t index, T value) {
    store.indices[cursor] = index;
    store.values[cursor++] = value;
  });
}

template <class T>
void counting_sort(int threads, const Triplets<T>& entries, const LineStore<T>& store) {
  const auto walk = [entries](std::int64_t begin, std::int64_t end, auto visit) {
    for (std::int64_t entry = begin; entry < end; ++entry) {
      visit(entries.lines[entry], entries.indices[entry], entries.values[entry]);
    }
  };
  counting_sort(threads, entries.known, walk, store);
}

/// Into the lines of the other side.
template <class T>
void counting_sort(int threads, const CompressedLines<T>& lines, const LineStore<T>& store) {
  const auto walk = [lines](std::int64_t begin, std::int64_t end, auto visit) {
    for_runs(lines, begin, end, [&](std::int64_t line, std::int64_t first, std::int64_t count) {
      for (std::int64_t entry = first; entry < first + count; ++entry) {
        visit(lines.indices[entry], static_cast<std::int32_t>(line), lines.values[entry]);
      }
    });
  };
  counting_sort(threads, lines.known, walk, store);
}

}  // namespace gapless
