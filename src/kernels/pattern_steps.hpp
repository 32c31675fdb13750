// What is done for one entry or row of a pattern, on any back end.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <variant>

#include "kernels/low_rank_types.hpp"

namespace gapless {

/// At most 2^31 rows and 2^31 columns. Null values mean that no entry is zero.
struct SparsePattern {
  CompressedLines<double> rows;
  std::int64_t columns = 0;

  [[nodiscard]] constexpr std::int64_t entries() const { return rows.known; }
};

constexpr std::uint32_t distance_of(std::int32_t row, std::int32_t column) {
  return row < column ? column - row : row - column;
}

/// Bins for distances of unknown range: one for each below 512, and then 256 for each doubling.
struct CoarseBins {
  static constexpr int bits = 8;
  static constexpr int count = (32 - bits) << bits;

  /// `width` is the distance's number of bits, which each processor finds in its own way.
  static constexpr int of(std::uint32_t distance, int width) {
    const int shift = std::max(width - bits - 1, 0);
    return (shift << bits) + static_cast<int>(distance >> shift);
  }
  static constexpr std::uint64_t first_in(int bin) {
    const int shift = std::max((bin >> bits) - 1, 0);
    return static_cast<std::uint64_t>(bin - (shift << bits)) << shift;
  }
};

/// Keys are integers in the order of the numbers that they stand for.
constexpr std::uint64_t no_key = ~std::uint64_t{0};

/// The keys from `low` to `high`, in bins of 2^shift.
struct KeyWindow {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  int shift = 0;

  [[nodiscard]] constexpr bool holds(std::uint64_t key) const { return key - low <= high - low; }
  [[nodiscard]] constexpr int bin_of(std::uint64_t key) const {
    return static_cast<int>((key - low) >> shift);
  }
  [[nodiscard]] constexpr int bins() const { return bin_of(high) + 1; }
};

/// The lengths of all rows, or else the `means` that are not negative.
struct RowList {
  std::int64_t rows = 0;
  const std::int64_t* starts = nullptr;
  const double* means = nullptr;

  [[nodiscard]] constexpr std::uint64_t key(std::int64_t row) const {
    if (means == nullptr) return starts[row + 1] - starts[row];
    return means[row] < 0 ? no_key : __builtin_bit_cast(std::uint64_t, means[row]);
  }
  [[nodiscard]] constexpr double value_of(std::uint64_t key) const {
    if (means == nullptr) return static_cast<double>(static_cast<std::int64_t>(key));
    return __builtin_bit_cast(double, key);
  }
};

struct Bandwidths {
  std::int32_t lower = 0;
  std::int32_t upper = 0;

  constexpr void widen(const CompressedLines<double>& rows, std::int64_t row) {
    const std::int64_t first = rows.starts[row];
    const std::int64_t end = rows.starts[row + 1];
    if (first == end) return;
    lower = std::max(lower, static_cast<std::int32_t>(row - rows.indices[first]));
    upper = std::max(upper, static_cast<std::int32_t>(rows.indices[end - 1] - row));
  }
};

struct IsOnDiagonal {
  constexpr bool operator()(std::int32_t row, std::int32_t column, auto /*atomics*/) const {
    return row == column;
  }
};

/// Whether an entry of a square matrix lies above the diagonal, and has its mirror image below.
struct IsMirrored {
  CompressedLines<double> rows;

  constexpr bool operator()(std::int32_t row, std::int32_t column, auto /*atomics*/) const {
    if (column <= row) return false;
    const std::int32_t* at = rows.indices + rows.starts[column];
    std::int64_t left = rows.starts[column + std::int64_t{1}] - rows.starts[column];
    if (left == 0) return false;
    for (; left > 1; left -= left / 2) at += at[left / 2] <= row ? left / 2 : 0;
    return *at == row;
  }
};

/// True for just one entry of each diagonal. `words` start as zeros, and hold a bit for each
/// diagonal of the band, or else a hash table with 2^hash_bits places.
struct OpensDiagonal {
  std::uint32_t* words = nullptr;
  std::int32_t lower_bandwidth = 0;
  int hash_bits = 0;

  constexpr bool operator()(std::int32_t row, std::int32_t column, auto atomics) const {
    const std::uint32_t diagonal = static_cast<std::uint32_t>(column - row) + lower_bandwidth;
    if (hash_bits == 0) {
      std::uint32_t* word = words + diagonal / 32;
      const std::uint32_t bit = 1U << diagonal % 32;
      return (atomics.peek(word) & bit) == 0 && (atomics.set_bits(word, bit) & bit) == 0;
    }
    const std::uint32_t mask = (1U << hash_bits) - 1;
    for (std::uint32_t place = diagonal * 0x9e3779b9U >> (32 - hash_bits);; ++place) {
      std::uint32_t held = atomics.peek(words + (place & mask));
      if (held == 0) held = atomics.claim(words + (place & mask), diagonal + 1);
      if (held == 0 || held == diagonal + 1) return held == 0;
    }
  }
};

using EntryTest = std::variant<IsOnDiagonal, IsMirrored, OpensDiagonal>;

/// Cuts the positions below `size` into cells: position p lies in cell p * times / over.
struct CellAxis {
  std::int64_t size = 1;
  std::int64_t times = 1;
  std::int64_t over = 1;

  [[nodiscard]] constexpr std::int64_t cell_of(std::int64_t position) const {
    return position * times / over;
  }
  [[nodiscard]] constexpr std::int64_t cells() const { return cell_of(size - 1) + 1; }
  [[nodiscard]] constexpr std::int64_t first_in(std::int64_t cell) const {
    return std::min(size, (cell * over + times - 1) / times);
  }
};

/// An image, or a histogram of the distances along `across`.
struct CellGrid {
  CellAxis down;
  CellAxis across;
  bool is_histogram = false;

  /// `width` is `across.cells()`.
  [[nodiscard]] constexpr std::int64_t cell_of(std::int32_t row, std::int32_t column,
                                               std::int64_t width) const {
    if (is_histogram) return across.cell_of(distance_of(row, column));
    return down.cell_of(row) * width + across.cell_of(column);
  }
};

}  // namespace gapless
