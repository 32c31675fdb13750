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
    if (fold == Fold::sum || fold == Fold::count) {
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
    const bool is_extreme = fold == Fold::min || fold == Fold::max;
    if (is_extreme ? isnan(local) : local == 0 && signbit(local)) return;
  } else if (local == 0) {
    return;
  }
  fold_atomically<Sum>(fold, total, local);
}

/// A block's own totals for the busiest rows, several for each so that lanes seldom meet.
template <class Local>
struct BusyRows {
  static constexpr int buckets = 256;
  static constexpr int copies = 128 / sizeof(Local);
  static constexpr int samples = 8192;

  union {
    Local totals[buckets * copies];
    unsigned counts[samples];
  };
  unsigned long long busiest[buckets];
  std::int32_t rows[buckets];

  __device__ static unsigned hash(std::int32_t row) { return row * 0x9e3779b1U; }
  __device__ static int bucket_of(std::int32_t row) { return hash(row) >> 24; }

  /// Finds them in a sample, and returns whether there are any. All `Threads` call it.
  template <int Threads>
  __device__ bool find(const RuleList& rules, Fold fold) {
    constexpr unsigned busy_count = 10;
    std::int32_t sampled[samples / Threads];
    for (int index = 0; index < samples / Threads; ++index) {
      const int sample = index * Threads + threadIdx.x;
      sampled[index] = rules.to[__umul64hi(sample * 0x9e3779b97f4a7c15ULL, rules.count)];
      counts[sample] = 0;
    }
    if (threadIdx.x < buckets) busiest[threadIdx.x] = 0;
    __syncthreads();
    for (const std::int32_t row : sampled) atomicAdd(counts + (hash(row) >> 19), 1);
    __syncthreads();
    for (const std::int32_t row : sampled) {
      const unsigned long long count = counts[hash(row) >> 19];
      if (count < busy_count || row < 0 || row >= rules.rows) continue;
      if ((count << 32 | row) > busiest[bucket_of(row)])
        atomicMax(busiest + bucket_of(row), count << 32 | row);
    }
    __syncthreads();
    const bool is_taken = threadIdx.x < buckets && busiest[threadIdx.x] != 0;
    if (threadIdx.x < buckets)
      rows[threadIdx.x] = is_taken ? std::int32_t(busiest[threadIdx.x]) : no_target;
    for (int at = threadIdx.x; at < buckets * copies; at += Threads)
      totals[at] = atomic_identity<Local>(fold);
    return __syncthreads_or(is_taken);
  }

  /// False if the row is not one of them.
  __device__ bool add(Fold fold, std::int32_t row, Local term) {
    const int bucket = bucket_of(row);
    if (rows[bucket] != row) return false;
    fold_atomically(fold, totals + bucket * copies + threadIdx.x % copies, term);
    return true;
  }

  template <class Sum>
  __device__ void flush(Fold fold, Sum* row_totals) {
    if (threadIdx.x >= buckets || rows[threadIdx.x] == no_target) return;
    Local total = folds::identity<Local>(fold);
    for (int copy = 0; copy < copies; ++copy) {
      total =
          folds::combine(fold, total, totals[threadIdx.x * copies + (threadIdx.x + copy) % copies]);
    }
    pass_on(fold, total, row_totals + rows[threadIdx.x]);
  }
};

}  // namespace gapless::cuda
