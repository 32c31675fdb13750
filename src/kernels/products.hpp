// y = A x in five storage formats, and the conversions between them. Padding is a zero that
// multiplies some element of x, so x must be finite.
#pragma once

#include <cstdint>
#include <type_traits>

namespace gapless {

/// Sizes that suit a device.
struct ProductGrain {
  int tile;   ///< The most entries, and the most rows, of a `RowTile`.
  int slice;  ///< The rows that ELL and DIA interleave.
};

/// One task of CSR: whole rows, or a piece of a row that is too long for one tile.
struct RowTile {
  std::int32_t first_row;
  std::int32_t rows;
  std::int32_t begin;  ///< Of its entries.
  std::int32_t end;
  std::int32_t first_piece;  ///< The tile where its first row starts.
  std::int32_t pieces;
};

struct CsrArrays {
  std::int32_t rows;
  const std::int32_t* starts;
  const std::int32_t* columns;
  const double* values;
  std::int32_t tile_count;
  const RowTile* tiles;
  double* piece_sums;  ///< Scratch, one for each tile.
  unsigned* arrivals;  ///< One for each tile, and zero between products.
};

/// Sorted by row.
struct CooArrays {
  std::int32_t count;
  std::int32_t* rows;
  std::int32_t* columns;
  double* values;
};

/// `width` places for each row. The rows of a slice are interleaved, and the last slice is padded.
struct PaddedRows {
  std::int32_t rows;
  std::int32_t width;
  std::int32_t slice;
  double* values;

  [[nodiscard]] constexpr std::int64_t slot(std::int32_t row, std::int32_t place) const {
    return (std::int64_t{row / slice} * width + place) * slice + row % slice;
  }
};

struct EllArrays : PaddedRows {
  std::int32_t* columns;
};

struct DiaArrays : PaddedRows {
  std::int32_t columns;
  const std::int32_t* offsets;  ///< Column less row for each place, increasing.
};

/// Copies an entry of CSR into ELL if there is room in its row, and else into COO.
struct SplitStep {
  CsrArrays from;
  EllArrays head;
  CooArrays tail;
  const std::int32_t* tail_starts;

  constexpr void operator()(std::int32_t row, std::int32_t entry) const {
    const std::int32_t place = entry - from.starts[row];
    if (place < head.width) {
      const std::int64_t slot = head.slot(row, place);
      head.columns[slot] = from.columns[entry];
      head.values[slot] = from.values[entry];
    } else {
      const std::int32_t slot = tail_starts[row] + (place - head.width);
      tail.rows[slot] = row;
      tail.columns[slot] = from.columns[entry];
      tail.values[slot] = from.values[entry];
    }
  }
};

/// Sets `marks[column - row + rows - 1]` for an entry.
struct MarkDiagonalStep {
  CsrArrays from;
  std::uint8_t* marks;

  constexpr void operator()(std::int32_t row, std::int32_t entry) const {
    std::uint8_t* mark = marks + (std::int64_t{from.columns[entry]} - row + from.rows - 1);
    // Threads that only read share the cache line.
#ifndef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) {  // Clang wants a way through that could be constant.
      if (__atomic_load_n(mark, __ATOMIC_RELAXED) == 0) __atomic_store_n(mark, 1, __ATOMIC_RELAXED);
      return;
    }
#endif
    if (*mark == 0) *mark = 1;
  }
};

/// Copies an entry of CSR into DIA.
struct PlaceOnDiagonalStep {
  CsrArrays from;
  DiaArrays to;

  constexpr void operator()(std::int32_t row, std::int32_t entry) const {
    const std::int32_t offset = from.columns[entry] - row;
    std::int32_t place = 0;
    for (std::int32_t left = to.width; left > 1; left -= left / 2) {
      place += to.offsets[place + left / 2] <= offset ? left / 2 : 0;
    }
    to.values[to.slot(row, place)] = from.values[entry];
  }
};

class ProductKernels {
 public:
  virtual ~ProductKernels() = default;

  [[nodiscard]] virtual ProductGrain grain() const = 0;

  /// As `Device::zero`, but on every thread.
  virtual void clear(void* memory, std::int64_t bytes) = 0;

  /// Each of these takes its step for every entry of `step.from`.
  virtual void convert(const SplitStep& step) = 0;
  virtual void convert(const MarkDiagonalStep& step) = 0;
  virtual void convert(const PlaceOnDiagonalStep& step) = 0;

  virtual void multiply(const CsrArrays& matrix, const double* x, double* y) = 0;
  virtual void multiply(const EllArrays& matrix, const double* x, double* y) = 0;
  virtual void multiply(const DiaArrays& matrix, const double* x, double* y) = 0;
  /// y += A x. A GPU adds with atomics, so the rounding may differ from run to run.
  virtual void add_product(const CooArrays& matrix, const double* x, double* y) = 0;
};

}  // namespace gapless
