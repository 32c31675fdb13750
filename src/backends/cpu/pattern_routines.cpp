// Compiled once for each instruction set, into the namespace GAPLESS_INSTRUCTIONS. Each entry is
// given its row first, so that most loops run over a whole block however short its rows are.
#include "backends/cpu/pattern_routines.hpp"

#include "backends/cpu/vectors.hpp"
#include "kernels/pattern_steps.hpp"

namespace gapless::GAPLESS_INSTRUCTIONS {
namespace {

using Narrow = Vectors<std::int32_t>;
using Wide = Vectors<std::int64_t>;

/// Vectors may run past the end of a block.
constexpr int room = EntryBlock::most + 64;

struct Spread {
  explicit Spread(const EntryBlock& block) {
    for (int run = 0, at = 0; run < block.runs; at = block.run_ends[run++]) {
      const Narrow::Vector row = Narrow::Vector{} + block.run_rows[run];
      for (const int end = block.run_ends[run]; at < end; at += Narrow::lanes) {
        Narrow::store(rows + at, row);
        __builtin_prefetch(block.columns + at + EntryBlock::most, 0, 2);
      }
    }
    const std::int32_t* __restrict columns = block.columns;
    const int count = block.count;
    for (int at = 0; at < count; ++at) distances[at] = __builtin_abs(columns[at] - rows[at]);
    __builtin_memset(distances + count, 0, (room - EntryBlock::most) * sizeof(std::uint32_t));
  }

  alignas(64) std::int32_t rows[room];
  alignas(64) std::uint32_t distances[room];
};

void sum_runs(const EntryBlock& block, const std::uint32_t* distances, std::int64_t* sums) {
  alignas(64) std::int64_t wide[room];
  for (int at = 0, end = block.count + Wide::lanes; at < end; ++at) wide[at] = distances[at];
  Wide::Vector places;
  for (int lane = 0; lane < Wide::lanes; ++lane) places[lane] = lane;
  for (int run = 0, at = 0; run < block.runs; at = block.run_ends[run++]) {
    const int end = block.run_ends[run];
    Wide::Vector sum{};
    for (; at + Wide::lanes < end; at += Wide::lanes) sum += Wide::load(wide + at);
    sums[run] = Wide::total(sum + (Wide::load(wide + at) & (places < end - at)));
  }
}

/// A float's exponent and first bits are the bin, once no rounding can carry into them.
void count_coarsely(const std::uint32_t* distances, int count, std::uint32_t* counts) {
  constexpr int bits = CoarseBins::bits;
  alignas(64) std::int32_t bins[room];
  for (int at = 0; at < count; ++at) {
    const auto distance = static_cast<std::int32_t>(distances[at]);
    const auto rounded = static_cast<float>(distance & ~(distance >> (bits + 1)));
    const int bin = (__builtin_bit_cast(int, rounded) >> (23 - bits)) - ((126 + bits) << bits);
    bins[at] = distance < 1 << bits ? distance : bin;
  }
#pragma GCC unroll 4
  for (int at = 0; at < count; ++at) ++counts[bins[at]];
}

/// An entry that is not close to the one before is a load, and a close one after it is a reuse.
/// Only the others are in doubt, and taken in order.
void load_groups(const EntryBlock& block, const std::int32_t* rows, std::uint32_t line_size,
                 std::uint32_t end, BlockSums& sums) {
  const auto* columns = reinterpret_cast<const std::uint32_t*>(block.columns);
  const int count = block.count;
  alignas(64) std::uint8_t is_close[room];
  alignas(64) std::uint8_t is_in_doubt[room];
  is_close[0] = is_in_doubt[0] = 1;
  int loads = 0;
  for (int at = 1; at < count; ++at) {
    const int close = (rows[at] == rows[at - 1]) & (columns[at] - columns[at - 1] < line_size);
    is_close[at] = close;
    loads += 1 - close;
  }
  for (int at = 1; at < count; ++at) is_in_doubt[at] = is_close[at] & is_close[at - 1];
  __builtin_memset(is_in_doubt + count, 0, sizeof(std::uint64_t));
  for (int at = 0; at < count;) {
    std::uint64_t eight;
    __builtin_memcpy(&eight, is_in_doubt + at, sizeof eight);
    if (eight == 0) {
      at += sizeof eight;
      continue;
    }
    at += __builtin_ctzll(eight) / 8;
    if (at > 0) end = columns[at - 2] + line_size;
    for (; is_in_doubt[at] != 0; ++at) {
      loads += columns[at] >= end;
      end = columns[at] >= end ? columns[at] + line_size : end;
    }
  }
  const int last = count - 1;
  sums.line_end = is_in_doubt[last] != 0 ? end : columns[last - is_close[last]] + line_size;
  sums.group_loads = loads;
}

void walk(const EntryBlock& block, int line_size, std::uint32_t line_end,
          std::uint32_t* coarse_counts, BlockSums& sums) {
  const Spread spread(block);
  std::uint64_t low_squares = 0;
  std::uint64_t high_squares = 0;
  std::uint32_t least = ~0U;
  std::uint32_t most = 0;
  for (int at = 0; at < block.count; ++at) {
    const std::uint32_t distance = spread.distances[at];
    const std::uint64_t square = std::uint64_t{distance} * distance;
    low_squares += square & 0xffffffff;
    high_squares += square >> 32;
    least = distance < least ? distance : least;
    most = distance > most ? distance : most;
  }
  sums.low_squares = low_squares;
  sums.high_squares = high_squares;
  sums.least = least;
  sums.most = most;
  sum_runs(block, spread.distances, sums.run_sums);
  count_coarsely(spread.distances, block.count, coarse_counts);
  load_groups(block, spread.rows, line_size, line_end, sums);
}

int pick(const EntryBlock& block, std::uint32_t low, std::uint32_t high, std::uint32_t* picked) {
  const Spread spread(block);
  const int count = block.count;
  alignas(64) std::uint8_t is_inside[room];
  std::uint32_t farthest = 0;  // Distances below `low` wrap round to the top, in their order.
  for (int at = 0; at < count; ++at) {
    const std::uint32_t offset = spread.distances[at] - low;
    farthest = offset > farthest ? offset : farthest;
    is_inside[at] = offset <= high - low;
  }
  __builtin_memset(is_inside + count, 0, sizeof(std::uint64_t));
  int written = 0;
  for (int at = 0; at < count; at += sizeof(std::uint64_t)) {
    std::uint64_t eight;
    __builtin_memcpy(&eight, is_inside + at, sizeof eight);
    for (; eight != 0; eight &= eight - 1) {
      picked[written++] = spread.distances[at + __builtin_ctzll(eight) / 8];
    }
  }
  if (farthest + low < low) picked[written++] = farthest + low;
  return written;
}

}  // namespace

const PatternRoutines pattern_routines{walk, pick};

}  // namespace gapless::GAPLESS_INSTRUCTIONS
