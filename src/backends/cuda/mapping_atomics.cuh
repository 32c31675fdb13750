// Atomic folds, in shared or global memory, and the rows that too many terms want at once.
#pragma once

#include "backends/cuda/mapping.cuh"

namespace gapless::cuda {

/// A least or greatest float is found on its bits, which order as signed integers do from 0 up,
/// and against unsigned ones below. Each starts from a NaN that loses in both orders.
template <class Sum>
__device__ Sum atomic_identity(Fold fold) {
  if constexpr (std::is_floating_point_v<Sum>) {
    using Bits = std::conditional_t<sizeof(Sum) == 4, int, long long>;
    if (fold == Fold::min) return std::bit_cast<Sum>(std::numeric_limits<Bits>::max());
    if (fold == Fold::max) return std::bit_cast<Sum>(Bits{-1});
  }
  return folds::identity<Sum>(fold);
}

template <class Sum>
__device__ void fold_atomically(Fold fold, Sum* total, Sum term) {
  if constexpr (std::is_floating_point_v<Sum>) {
    using Bits = std::conditional_t<sizeof(Sum) == 4, int, long long>;
    using Unsigned = std::make_unsigned_t<Bits>;
    auto* as_signed = reinterpret_cast<Bits*>(total);
    auto* as_unsigned = reinterpret_cast<Unsigned*>(total);
    const auto bits = std::bit_cast<Bits>(term);
    if (!folds::is_extreme(fold)) {
      atomicAdd(total, term);
    } else if (bits >= 0) {
      fold == Fold::min ? atomicMin(as_signed, bits) : atomicMax(as_signed, bits);
    } else {
      fold == Fold::min ? atomicMax(as_unsigned, Unsigned(bits))
                        : atomicMin(as_unsigned, Unsigned(bits));
    }
  } else {
    auto* halves = reinterpret_cast<unsigned long long*>(total);
    const auto low = static_cast<unsigned long long>(term);
    const bool carries = atomicAdd(halves, low) + low < low;
    const auto high = static_cast<unsigned long long>(term >> 64) + carries;
    if (high != 0) atomicAdd(halves + 1, high);
  }
}

/// Hands a block's total on to the row's, unless no term reached it.
template <class Local, class Sum>
__device__ void pass_on(Fold fold, Local local, Sum* total) {
  if constexpr (std::is_floating_point_v<Local>) {
    if (folds::is_extreme(fold) ? isnan(local) : local == 0 && signbit(local)) return;
  } else if (local == 0) {
    return;
  }
  fold_atomically<Sum>(fold, total, local);
}

/// A block's own totals for the busiest rows. The very busiest have several, so that lanes seldom
/// meet.
template <class Local>
struct BusyRows {
  static constexpr int bucket_bits = 11;
  static constexpr int buckets = 1 << bucket_bits;
  static constexpr int most_spread = 255;
  static constexpr int copies = 128 / sizeof(Local);

  /// A count-min sketch of a sample. It is needed only by `find`.
  struct Sketch {
    static constexpr int bits = 14;
    unsigned counts[2][1 << bits];
    unsigned long long busiest[buckets];

    __device__ unsigned& count(int way, unsigned row) {
      return counts[way][(row ^ (way ? row >> 13 : 0)) * (way ? 0x85ebca6bU : 0x9e3779b1U) >>
                         (32 - bits)];
    }
  };

  Local totals[buckets + most_spread * copies];
  std::int32_t rows[buckets];
  std::uint8_t spread_as[buckets];  ///< 0, or one more than the number of the row's copies.
  unsigned spread_count;

  __device__ static int bucket_of(std::int32_t row) {
    return row * 0x9e3779b1U >> (32 - bucket_bits);
  }

  __device__ int first_copy(int bucket) const { return buckets + (spread_as[bucket] - 1) * copies; }

  /// Returns whether any is so busy that they are worth looking up. All threads call it.
  __device__ bool find(const RuleList& rules, Fold fold, Sketch& sketch) {
    constexpr unsigned busy_count = 9;
    constexpr int at_once = 8;
    const unsigned samples = blockDim.x * at_once * min(4LL, (rules.count >> 24) + 1LL);
    const auto for_sample = [&](auto visit) {
      for (unsigned first = threadIdx.x; first < samples; first += at_once * blockDim.x) {
        std::int32_t sampled[at_once];
        for (int index = 0; index < at_once; ++index) {
          const unsigned sample = first + index * blockDim.x;  // Eight share a sector of memory.
          const auto start = __umul64hi(sample / 8 * 0x9e3779b97f4a7c15ULL, rules.count) / 8 * 8;
          sampled[index] = rules.to[min(start + sample % 8, rules.count - 1ULL)];
        }
        for (const std::int32_t row : sampled) {
          if (row >= 0 && row < rules.rows) visit(row);
        }
      }
    };
    for (int at = threadIdx.x; at < sizeof sketch / sizeof(uint4); at += blockDim.x) {
      reinterpret_cast<uint4*>(&sketch)[at] = {};
    }
    if (threadIdx.x == 0) spread_count = 0;
    __syncthreads();
    for_sample([&](std::int32_t row) {
      for (int way = 0; way < 2; ++way) atomicAdd(&sketch.count(way, row), 1);
    });
    __syncthreads();
    for_sample([&](std::int32_t row) {
      const unsigned long long count = min(sketch.count(0, row), sketch.count(1, row));
      auto* busiest = sketch.busiest + bucket_of(row);
      if (count >= busy_count && (count << 32 | row) > *busiest)
        atomicMax(busiest, count << 32 | row);
    });
    __syncthreads();
    bool has_any = false;
    for (int bucket = threadIdx.x; bucket < buckets; bucket += blockDim.x) {
      const auto busiest = sketch.busiest[bucket];
      const unsigned spread =
          (busiest >> 32) > samples / most_spread ? atomicAdd(&spread_count, 1) + 1 : 0;
      rows[bucket] = busiest != 0 ? static_cast<std::int32_t>(busiest) : no_target;
      spread_as[bucket] = spread <= most_spread ? spread : 0;
      has_any = has_any || (busiest >> 32) >= 2 * busy_count;
    }
    for (int at = threadIdx.x; at < std::size(totals); at += blockDim.x)
      totals[at] = atomic_identity<Local>(fold);
    return __syncthreads_or(has_any);
  }

  /// The place in `totals` where this thread adds to a row; -1 if it is not one of them.
  __device__ int place_of(std::int32_t row) const {
    const int bucket = bucket_of(row);
    if (rows[bucket] != row) return -1;
    return spread_as[bucket] == 0 ? bucket : first_copy(bucket) + threadIdx.x % copies;
  }

  template <class Sum>
  __device__ void flush(Fold fold, Sum* row_totals) {
    for (int bucket = threadIdx.x; bucket < buckets; bucket += blockDim.x) {
      if (rows[bucket] == no_target) continue;
      Local total = totals[bucket];
      for (int copy = 0; copy < copies && spread_as[bucket] != 0; ++copy) {
        total = folds::combine(fold, total, totals[first_copy(bucket) + copy]);
      }
      pass_on(fold, total, row_totals + rows[bucket]);
    }
  }
};

}  // namespace gapless::cuda
