// The rules are cut into shares by their number alone. Each share has totals of its own, and those
// are combined in order, so that neither atomics nor the number of threads show in a result.
#include "backends/cpu/mapping.hpp"

#include <atomic>
#include <bit>

#include "core/huge_pages.hpp"

namespace gapless {
namespace {

constexpr std::int64_t grain = 1 << 15;
constexpr std::ptrdiff_t block = 256;

/// One vector's way along the rules.
template <class T>
struct Scatter {
  using Sum = Total<T>;

  RuleList rules;
  Fold fold;
  Batch batch;
  std::int64_t vector;
  std::uint8_t* ruled;
  MappingFaults* faults;

  /// Calls `add(row, term)` for a range of the rules.
  template <bool IsPlain, class Add>
  void walk(Fold known_fold, std::int64_t begin, std::int64_t end, Add add) const {
    const RuleList list = rules;
    const T* values = static_cast<const T*>(batch.values) + vector * batch.sources;
    for (std::int64_t rule = begin; rule < end; ++rule) {
      const auto row = static_cast<std::uint32_t>(list.to[rule]);
      if (row >= list.rows) [[unlikely]] {
        if (list.to[rule] != no_target) raise(faults->has_stray_target);
        continue;
      }
      const T value = IsPlain ? values[rule] : batch.read<T>(vector, list.terms.source(rule));
      if (folds::is_hole(value)) [[unlikely]] {
        raise(ruled[row]);
        continue;
      }
      add(row, folds::term<Sum>(known_fold, value, IsPlain ? 1 : list.terms.weight(rule)));
    }
  }

  template <class Flag>
  static void raise(Flag& flag) {
    const std::atomic_ref shared(flag);
    if (shared.load(std::memory_order_relaxed) == 0) shared.store(1, std::memory_order_relaxed);
  }

  /// Whether a block has nothing that `walk` would pass over. It compiles to vector instructions.
  [[nodiscard]] bool is_clean(const std::int32_t* to, const T* values) const {
    const auto rows = static_cast<std::uint32_t>(rules.rows);
    std::int32_t odd = 0;
#pragma omp simd reduction(| : odd)
    for (int at = 0; at < block; ++at) {
      odd |= int{static_cast<std::uint32_t>(to[at]) >= rows} | int{folds::is_hole(values[at])};
    }
    return odd == 0;
  }

  template <Fold Kind>
  void add_plain(std::int64_t begin, std::int64_t end, Sum* totals) const {
    constexpr int line = 16;  // Rules, for each line of the input that is asked for early.
    const auto add = [totals](std::uint32_t row, Sum term) {
      totals[row] = folds::combine(Kind, totals[row], term);
    };
    const T* values = static_cast<const T*>(batch.values) + vector * batch.sources;
    for (; begin + 3 * block <= end; begin += block) {
      const std::int32_t* to = rules.to + begin;
      const T* from = values + begin;
      if (!is_clean(to, from)) {
        walk<true>(Kind, begin, begin + block, add);
        continue;
      }
      for (int first = 0; first < block; first += line) {
        __builtin_prefetch(to + first + 2 * block);
        __builtin_prefetch(from + first + 2 * block);
#pragma GCC unroll 8
        for (int at = first; at < first + line; ++at) add(to[at], folds::term<Sum>(Kind, from[at]));
      }
    }
    walk<true>(Kind, begin, end, add);
  }

  void add_share(std::int64_t begin, std::int64_t end, Sum* totals) const {
    std::fill_n(totals, rules.rows, folds::identity<Sum>(fold));
    if (rules.terms.from || rules.terms.weights) {
      walk<false>(fold, begin, end, [totals, kind = fold](std::uint32_t row, Sum term) {
        totals[row] = folds::combine(kind, totals[row], term);
      });
      return;
    }
    switch (fold) {
      case Fold::sum:
        return add_plain<Fold::sum>(begin, end, totals);
      case Fold::min:
        return add_plain<Fold::min>(begin, end, totals);
      case Fold::max:
        return add_plain<Fold::max>(begin, end, totals);
      case Fold::count:
      case Fold::weight:
        return add_plain<Fold::count>(begin, end, totals);
    }
  }

  /// `room` holds the totals of as many shares as run at once.
  void add_shares(int threads, std::int64_t shares, Sum* room, Sum* totals) const {
    const std::int64_t size = ceil_div(rules.count, shares);
    for (std::int64_t first = 0; first < shares; first += threads) {
      const std::int64_t count = std::min<std::int64_t>(threads, shares - first);
      parallel_for(threads, count, [&](std::int64_t index) {
        const std::int64_t begin = (first + index) * size;
        add_share(begin, std::min(rules.count, begin + size),
                  first + index == 0 ? totals : room + index * padded(rules.rows));
      });
      parallel_ranges(threads, rules.rows, grain / 8, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t index = first == 0 ? 1 : 0; index < count; ++index) {
          const Sum* share = room + index * padded(rules.rows);
          for (std::int64_t row = begin; row < end; ++row) {
            totals[row] = folds::combine(fold, totals[row], share[row]);
          }
        }
      });
    }
  }

  void add_atomically(int threads, Sum* totals) const {
    parallel_ranges(threads, rules.rows, grain, [&](std::int64_t begin, std::int64_t end) {
      std::fill(totals + begin, totals + end, folds::identity<Sum>(fold));
    });
    parallel_ranges(threads, rules.count, grain, [&](std::int64_t begin, std::int64_t end) {
      walk<false>(fold, begin, end, [&](std::uint32_t row, Sum term) {
        const std::atomic_ref total(totals[row]);
        Sum seen = total.load(std::memory_order_relaxed);
        while (!total.compare_exchange_weak(seen, folds::combine(fold, seen, term),
                                            std::memory_order_relaxed)) {
        }
      });
    });
  }

  /// Shares must not meet in a cache line.
  static std::int64_t padded(std::int64_t rows) { return round_up(rows, 16); }
};

/// A share must have enough rules to pay for its totals.
std::int64_t share_count(const RuleList& rules) {
  const std::int64_t most = std::clamp<std::int64_t>(rules.count / (4 * rules.rows + grain), 1, 64);
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most)));
}

}  // namespace

void CpuMapping::scatter(const RuleList& rules, const Reduction& reduction, bool is_racy,
                         MappingFaults* faults) {
  const Batch& batch = reduction.batch;
  const std::int64_t shares = share_count(rules);
  // Threads go to whole vectors, or else to the shares of one.
  const bool is_by_vector = batch.vectors >= std::min<std::int64_t>(shares, threads_);
  const int teams =
      is_by_vector ? static_cast<int>(std::min<std::int64_t>(threads_, batch.vectors)) : 1;
  const int team_threads = is_by_vector ? 1 : threads_;
  // An atomic costs several plain additions, so it pays only where most threads would stand idle.
  const bool uses_atomics = is_racy && 4 * shares * batch.vectors < threads_;
  std::fill_n(reduction.ruled, batch.vectors * rules.rows, 0);

  with_type(batch.type, [&]<class T>(T) {
    const auto scatter_of = [&](std::int64_t vector) {
      return Scatter<T>{rules, reduction.fold, batch, vector, reduction.ruled + vector * rules.rows,
                        faults};
    };
    auto* totals = static_cast<Total<T>*>(reduction.totals);
    if constexpr (std::is_floating_point_v<T>) {
      if (uses_atomics) {
        for (std::int64_t vector = 0; vector < batch.vectors; ++vector) {
          scatter_of(vector).add_atomically(threads_, totals + vector * rules.rows);
        }
        return;
      }
    }
    const std::int64_t team_room =
        shares == 1 ? 0
                    : std::min<std::int64_t>(shares, team_threads) * Scatter<T>::padded(rules.rows);
    auto* room =
        reinterpret_cast<Total<T>*>(private_totals_.reserve(teams * team_room * sizeof(Total<T>)));
    prefer_huge_pages(room, teams * team_room * sizeof(Total<T>));
    prefer_huge_pages(totals, batch.vectors * rules.rows * sizeof(Total<T>));
    const auto work = [&](std::int64_t team) {
      for (std::int64_t vector = team; vector < batch.vectors; vector += teams) {
        scatter_of(vector).add_shares(team_threads, shares, room + team * team_room,
                                      totals + vector * rules.rows);
      }
    };
    if (is_by_vector) {
      parallel_for(threads_, teams, work);
    } else {
      work(0);
    }
  });
}

void CpuMapping::finish(const Finish& finish) {
  const auto overflows = Engine{threads_, nullptr}.map_ranges(
      finish.batch.vectors * finish.rows, grain,
      [&](std::int64_t begin, std::int64_t end) { return finish_range(finish, begin, end); });
  for (const std::int32_t overflowed : overflows) {
    finish.faults->overflowed = std::max(finish.faults->overflowed, overflowed);
  }
}

}  // namespace gapless
