// A radix sort from the lowest digit up. It is stable, so the number of threads that share it
// cannot show in the result.
#pragma once

#include <array>
#include <atomic>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "kernels/tensor.hpp"

namespace gapless::tensor_steps {

class RadixSort {
 public:
  RadixSort(int threads, const Sorting& sorting)
      : threads_(threads),
        sorting_(sorting),
        grain_(std::max<std::int64_t>(1 << 15, ceil_div(sorting.count, 2 * threads))) {}

  /// Returns whether the result is in the spare columns.
  bool run() {
    if (is_sorted()) return false;
    const int widest = sorting_.count < 1 << 12 ? 8 : widest_digit;
    const std::int64_t passes = ceil_div(sorting_.end_bit - sorting_.low_bit, widest);
    for (std::int64_t left = passes; left > 0; --left) {
      const int width = ceil_div(sorting_.end_bit - sorting_.low_bit, left);
      take_digit(sorting_.low_bit, std::int64_t{1} << width);
      sorting_.low_bit += width;
      std::swap(sorting_.keys[0], sorting_.keys[1]);
      std::swap(sorting_.carried[0], sorting_.carried[1]);
    }
    return passes % 2 == 1;
  }

 private:
  static constexpr int widest_digit = 10;
  using Cursors = std::array<std::int64_t, 1 << widest_digit>;

  /// As most files are.
  [[nodiscard]] bool is_sorted() const {
    const Word mask = ~Word{0} >> (64 - sorting_.end_bit) & ~Word{0} << sorting_.low_bit;
    const Word* keys = sorting_.keys[0];
    std::atomic<bool> is_sorted = true;
    parallel_ranges(threads_, sorting_.count - 1, grain_, [&](std::int64_t at, std::int64_t end) {
      while (at < end && (keys[at] & mask) <= (keys[at + 1] & mask)) ++at;
      if (at < end) is_sorted = false;
    });
    return is_sorted;
  }

  void take_digit(int shift, std::int64_t digits) {
    std::vector<Cursors> shares(ceil_div(sorting_.count, grain_));
    parallel_ranges(threads_, sorting_.count, grain_, [&](std::int64_t begin, std::int64_t end) {
      shares[begin / grain_] = count(sorting_.keys[0], begin, end, shift, digits - 1);
    });
    for (std::int64_t digit = 0, next = 0; digit < digits; ++digit) {
      for (Cursors& share : shares) next += std::exchange(share[digit], next);
    }
    parallel_ranges(threads_, sorting_.count, grain_, [&](std::int64_t begin, std::int64_t end) {
      deal(sorting_, begin, end, shift, digits - 1, shares[begin / grain_]);
    });
  }

  static Cursors count(const Word* keys, std::int64_t begin, std::int64_t end, int shift,
                       Word mask) {
    Cursors counts{};
    for (std::int64_t at = begin; at < end; ++at) ++counts[keys[at] >> shift & mask];
    return counts;
  }

  /// There are too many streams for the processor to fetch ahead by itself.
  static void deal(const Sorting& sorting, std::int64_t begin, std::int64_t end, int shift,
                   Word mask, Cursors& cursors) {
    constexpr std::int64_t words_per_line = 8;
    const auto [keys, to_keys] = sorting.keys;
    const auto [carried, to_carried] = sorting.carried;
    const std::int64_t last = sorting.count - 1;
    for (std::int64_t at = begin; at < end; ++at) {
      const Word key = keys[at];
      const std::int64_t place = cursors[key >> shift & mask]++;
      const std::int64_t ahead = std::min(place + words_per_line, last);
      to_keys[place] = key;
      __builtin_prefetch(to_keys + ahead, 1);
      if (carried == nullptr) continue;
      to_carried[place] = carried[at];
      __builtin_prefetch(to_carried + ahead, 1);
    }
  }

  int threads_;
  Sorting sorting_;
  std::int64_t grain_;
};

}  // namespace gapless::tensor_steps
