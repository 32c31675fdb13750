// A tensor's cells on a device. The indices of a cell are fields of bits in one 64-bit word or
// more, so the product of the sizes is never formed. Each word has a column of its own.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

namespace gapless::tensor_steps {

using Word = std::uint64_t;

/// One index of every cell.
struct Field {
  const Word* words;
  Word mask;
  Word last;  ///< The mode's size, less 1.
  int shift;

  [[nodiscard]] constexpr Word of(std::int64_t cell) const { return words[cell] >> shift & mask; }
};

/// A place can be marked on two levels at once: as the start of a fiber, and of a slice.
constexpr int levels = 2;
constexpr int fine = 0;
constexpr int coarse = 1;

struct Mark {
  bool is_set[levels];
  /// Whether no empty fiber or slice lies between the one that ends here and the one that starts.
  bool is_adjacent[levels];
};

constexpr int places_per_group = 32;
constexpr int groups_per_tile = 256;
constexpr int places_per_tile = places_per_group * groups_per_tile;

/// A bit for each place.
struct alignas(8) MarkGroup {
  std::uint32_t is_set[levels];
  std::uint32_t is_adjacent[levels];
  std::uint32_t earlier[levels];  ///< The marks of earlier groups in the same tile.
};

struct MarkCounts {
  std::int64_t on[levels];
};

constexpr int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

struct Marks {
  std::int64_t places;
  const MarkGroup* groups;
  const MarkCounts* earlier;  ///< For each tile, the marks of those before it.

  [[nodiscard]] constexpr std::int64_t count_before(int level, std::uint64_t place) const {
    const MarkGroup& group = groups[place / places_per_group];
    return earlier[place / places_per_tile].on[level] + group.earlier[level] +
           count_bits(group.is_set[level] & ((1U << place % places_per_group) - 1));
  }
};

/// What a list of counts comes to. Whole numbers add up alike in any order, on any device.
struct Tally {
  __uint128_t squares = 0;
  std::int64_t members = 0;  ///< Those that are not 0.
  std::int64_t sum = 0;
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::int64_t most = 0;
  std::int64_t jumps = 0;  ///< The absolute differences between neighbours, 0s among them.

  constexpr void add(const Tally& other) {
    squares += other.squares;
    members += other.members;
    sum += other.sum;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    jumps += other.jumps;
  }
};

}  // namespace gapless::tensor_steps
