// Counts of entries: the zeros, those that pass a test, and those in each cell of a grid.
#include "backends/cpu/pattern.hpp"

#include <array>
#include <atomic>
#include <numeric>

#include "backends/reference/runs.hpp"

namespace gapless {
namespace {

struct WordAtomics {
  static std::uint32_t peek(std::uint32_t* word) {
    return std::atomic_ref(*word).load(std::memory_order_relaxed);
  }
  static std::uint32_t set_bits(std::uint32_t* word, std::uint32_t bits) {
    return std::atomic_ref(*word).fetch_or(bits, std::memory_order_relaxed);
  }
  static std::uint32_t claim(std::uint32_t* word, std::uint32_t value) {
    std::uint32_t held = 0;
    std::atomic_ref(*word).compare_exchange_strong(held, value, std::memory_order_relaxed);
    return held;
  }
};

/// Asks early for the rows that the entries ahead will search.
void fetch_mirrors(const CompressedLines<double>& rows, std::int64_t entry, std::int64_t row) {
  constexpr int ahead = 16;
  if (entry + 2 * ahead >= rows.known) return;
  __builtin_prefetch(rows.starts + std::max<std::int64_t>(row, rows.indices[entry + 2 * ahead]));
  const std::int64_t* start =
      rows.starts + std::max<std::int64_t>(row, rows.indices[entry + ahead]);
  __builtin_prefetch(rows.indices + start[0]);
  __builtin_prefetch(rows.indices + (start[0] + start[1]) / 2);
}

template <class Test>
std::int64_t count_passing(const CompressedLines<double>& rows, std::int64_t begin,
                           std::int64_t end, const Test test) {
  std::int64_t passed = 0;
  for_runs(rows, begin, end, [&](std::int64_t row, std::int64_t first, std::int64_t count) {
    for (std::int64_t entry = first; entry < first + count; ++entry) {
      if constexpr (std::is_same_v<Test, IsMirrored>) fetch_mirrors(rows, entry, row);
      passed += test(static_cast<std::int32_t>(row), rows.indices[entry], WordAtomics());
    }
  });
  return passed;
}

/// Holds a task's counts of the cells that it met last, so that threads seldom meet at a busy one.
class RecentCells {
 public:
  explicit RecentCells(double* counts) : counts_(counts) {}

  void count(std::int64_t cell) {
    Held& held = held_[static_cast<std::uint64_t>(cell) % held_.size()];
    if (held.cell != cell) {
      hand_on(held);
      held = {static_cast<std::uint32_t>(cell), 0};
    }
    ++held.count;
  }

  void finish() {
    for (const Held& held : held_) hand_on(held);
  }

 private:
  struct Held {
    std::uint32_t cell = 0;
    std::uint32_t count = 0;
  };

  void hand_on(const Held& held) {
    if (held.count == 0) return;
    std::atomic_ref(counts_[held.cell]).fetch_add(held.count, std::memory_order_relaxed);
  }

  double* counts_;
  std::array<Held, 8192> held_;
};

std::int64_t total_of(const std::vector<std::int64_t>& parts) {
  return std::accumulate(parts.begin(), parts.end(), std::int64_t{0});
}

}  // namespace

std::vector<std::int64_t> CpuPatterns::zeros_of_tasks(const SparsePattern& pattern) const {
  const double* values = pattern.rows.values;
  return engine_.map_ranges(pattern.entries(), entries_per_task, [&](auto begin, auto end) {
    double zeros = 0;  // The baseline's vectors cannot turn a comparison into an integer.
#pragma omp simd reduction(+ : zeros) simdlen(8)
    for (std::int64_t entry = begin; entry < end; ++entry) zeros += values[entry] == 0 ? 1.0 : 0.0;
    return static_cast<std::int64_t>(zeros);
  });
}

std::int64_t CpuPatterns::count_zeros(const SparsePattern& pattern) {
  return total_of(zeros_of_tasks(pattern));
}

void CpuPatterns::drop_zeros(const SparsePattern& pattern, std::int64_t* starts,
                             std::int32_t* columns) {
  const CompressedLines<double>& rows = pattern.rows;
  std::vector<std::int64_t> dropped = zeros_of_tasks(pattern);
  std::exclusive_scan(dropped.begin(), dropped.end(), dropped.begin(), std::int64_t{0});
  parallel_ranges(engine_.threads, rows.known, entries_per_task, [&](auto begin, auto end) {
    std::int64_t kept = begin - dropped[begin / entries_per_task];
    std::int64_t row = std::lower_bound(rows.starts, rows.starts + rows.count, begin) - rows.starts;
    for (std::int64_t entry = begin; entry < end; ++entry) {
      while (rows.starts[row] == entry) starts[row++] = kept;
      if (rows.values[entry] != 0) columns[kept++] = rows.indices[entry];
    }
    if (end == rows.known) std::fill(starts + row, starts + rows.count + 1, kept);
  });
}

Bandwidths CpuPatterns::bandwidths(const SparsePattern& pattern) {
  const auto parts = engine_.map_ranges(pattern.rows.count, rows_per_task, [&](auto top, auto end) {
    Bandwidths part;
    for (std::int64_t row = top; row < end; ++row) part.widen(pattern.rows, row);
    return part;
  });
  Bandwidths band;
  for (const Bandwidths& part : parts) {
    band = {std::max(band.lower, part.lower), std::max(band.upper, part.upper)};
  }
  return band;
}

std::int64_t CpuPatterns::count_entries(const SparsePattern& pattern, const EntryTest& test) {
  return total_of(
      engine_.map_ranges(pattern.entries(), entries_per_task, [&](auto begin, auto end) {
        return std::visit(
            [&](const auto& one) { return count_passing(pattern.rows, begin, end, one); }, test);
      }));
}

void CpuPatterns::count_cells(const SparsePattern& pattern, const CellGrid& grid, double* counts) {
  const std::int64_t width = grid.across.cells();
  parallel_ranges(engine_.threads, pattern.entries(), entries_per_task, [&](auto begin, auto end) {
    RecentCells recent(counts);
    for_runs(pattern.rows, begin, end, [&](auto row, std::int64_t first, std::int64_t count) {
      for (std::int64_t entry = first; entry < first + count; ++entry) {
        recent.count(
            grid.cell_of(static_cast<std::int32_t>(row), pattern.rows.indices[entry], width));
      }
    });
    recent.finish();
  });
}

}  // namespace gapless
