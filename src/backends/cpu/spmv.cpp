// Products wait for memory and not for arithmetic, so these loops use the 16-byte vectors that
// every processor has, and are compiled once.
#include "backends/cpu/spmv.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace gapless {
namespace {

constexpr int task_entries = 16384;
constexpr int slice_rows = 8;
/// The processor's own prefetcher stops at the end of each page.
constexpr int entries_ahead = 512;

using Two [[gnu::vector_size(16)]] = double;

Two two_at(const double* from) {
  return Two{from[0], from[1]};
}

Two two_terms(const double* values, const std::int32_t* columns, const double* x) {
  return two_at(values) * Two{x[columns[0]], x[columns[1]]};
}

template <class... T>
void prefetch(const T*... streams) {
  (__builtin_prefetch(streams + entries_ahead), ...);
}

[[gnu::always_inline]] inline double dot(const double* values, const std::int32_t* columns,
                                         int count, const double* x) {
  prefetch(values, columns);
  double sum = 0;
  int at = 0;
  if (count >= 8) {
    Two even{};
    Two odd{};
    for (; at + 8 <= count; at += 8) {
      prefetch(values + at + 8, columns + at + 8);
      even +=
          two_terms(values + at, columns + at, x) + two_terms(values + at + 2, columns + at + 2, x);
      odd += two_terms(values + at + 4, columns + at + 4, x) +
             two_terms(values + at + 6, columns + at + 6, x);
    }
    even += odd;
    sum = even[0] + even[1];
  }
  for (; at < count; ++at) sum += values[at] * x[columns[at]];
  return sum;
}

/// Takes no branch at the end of a row, which is what COO has over CSR.
void add_entries(const CooArrays& matrix, std::int64_t begin, std::int64_t end, const double* x,
                 double* y) {
  constexpr int run = 16;
  const auto [count, rows, columns, values] = matrix;
  for (; begin < end; begin += run) {
    const std::int64_t until = std::min(end, begin + run);
    prefetch(rows + begin, columns + begin, values + begin, values + begin + run / 2);
    if (rows[begin] == rows[until - 1]) {
      y[rows[begin]] += dot(values + begin, columns + begin, static_cast<int>(until - begin), x);
      continue;
    }
#pragma GCC unroll 4
    for (auto at = begin; at < until; ++at) y[rows[at]] += values[at] * x[columns[at]];
  }
}

class CpuProducts final : public ProductKernels {
 public:
  explicit CpuProducts(int threads) : threads_(threads) {}

  [[nodiscard]] ProductGrain grain() const override { return {task_entries, slice_rows}; }

  void clear(void* memory, std::int64_t bytes) override {
    parallel_ranges(threads_, bytes, 1 << 17, [&](std::int64_t begin, std::int64_t end) {
      std::memset(static_cast<char*>(memory) + begin, 0, end - begin);
    });
  }

  void convert(const SplitStep& step) override { for_entries(step); }
  void convert(const MarkDiagonalStep& step) override { for_entries(step); }
  void convert(const PlaceOnDiagonalStep& step) override { for_entries(step); }

  void multiply(const CsrArrays& matrix, const double* x, double* y) override {
    parallel_for(threads_, matrix.tile_count, [&](std::int64_t index) {
      const RowTile tile = matrix.tiles[index];
      const double* values = matrix.values;
      const std::int32_t* columns = matrix.columns;
      if (tile.pieces > 1) {
        matrix.piece_sums[index] =
            dot(values + tile.begin, columns + tile.begin, tile.end - tile.begin, x);
        return;
      }
      for (std::int32_t row = tile.first_row; row < tile.first_row + tile.rows; ++row) {
        const std::int32_t begin = matrix.starts[row];
        y[row] = dot(values + begin, columns + begin, matrix.starts[row + 1] - begin, x);
      }
    });
    for (std::int32_t index = 0; index < matrix.tile_count; ++index) {
      const RowTile& tile = matrix.tiles[index];
      if (tile.pieces == 1) continue;
      if (tile.first_piece == index) y[tile.first_row] = 0;
      y[tile.first_row] += matrix.piece_sums[index];
    }
  }

  void multiply(const EllArrays& matrix, const double* x, double* y) override {
    for_slices(matrix, y,
               [=](std::int64_t /*first_row*/, int /*place*/, std::int64_t slot, Two* sums) {
                 const double* values = matrix.values + slot;
                 const std::int32_t* columns = matrix.columns + slot;
                 prefetch(values, columns);
#pragma GCC unroll 4
                 for (int at = 0; at < slice_rows; at += 2)
                   sums[at / 2] += two_terms(values + at, columns + at, x);
               });
  }

  void multiply(const DiaArrays& matrix, const double* x, double* y) override {
    for_slices(matrix, y, [=](std::int64_t first_row, int place, std::int64_t slot, Two* sums) {
      const double* values = matrix.values + slot;
      const std::int64_t column = first_row + matrix.offsets[place];
      prefetch(values);
      double clipped[slice_rows];
      const bool is_inside = column >= 0 && column + slice_rows <= matrix.columns;
      if (!is_inside) [[unlikely]] {
        if (column <= -slice_rows || column >= matrix.columns) return;
        for (int at = 0; at < slice_rows; ++at) {
          clipped[at] = x[std::clamp<std::int64_t>(column + at, 0, matrix.columns - 1)];
        }
      }
      const double* factors = is_inside ? x + column : clipped;
#pragma GCC unroll 4
      for (int at = 0; at < slice_rows; at += 2)
        sums[at / 2] += two_at(values + at) * two_at(factors + at);
    });
  }

  /// A row belongs to the task in which it starts. The others keep their parts of it for later.
  void add_product(const CooArrays& matrix, const double* x, double* y) override {
    std::vector<double> parts(ceil_div(matrix.count, task_entries));
    parallel_ranges(
        threads_, matrix.count, task_entries, [&](std::int64_t begin, std::int64_t end) {
          const std::int32_t shared_row = begin > 0 ? matrix.rows[begin - 1] : -1;
          std::int64_t own = matrix.rows[end - 1] == shared_row ? end : begin;
          while (own < end && matrix.rows[own] == shared_row) ++own;
          parts[begin / task_entries] =
              dot(matrix.values + begin, matrix.columns + begin, static_cast<int>(own - begin), x);
          add_entries(matrix, own, end, x, y);
        });
    for (std::int64_t task = 1; task < std::ssize(parts); ++task) {
      y[matrix.rows[task * task_entries - 1]] += parts[task];
    }
  }

 private:
  template <class Step>
  void for_entries(const Step& step) const {
    const CsrArrays& matrix = step.from;
    parallel_for(threads_, matrix.tile_count, [&](std::int64_t index) {
      const RowTile tile = matrix.tiles[index];
      for (std::int32_t row = tile.first_row, entry = tile.begin; entry < tile.end; ++entry) {
        while (matrix.starts[row + 1] <= entry) ++row;
        step(row, entry);
      }
    });
  }

  /// `add(first row, place, slot, sums)` adds one place to the sums of a slice's rows.
  template <class Add>
  void for_slices(const PaddedRows& matrix, double* y, Add add) const {
    const std::int64_t width = matrix.width;
    const std::int64_t task_rows = round_up(ceil_div(task_entries, width + 1), slice_rows);
    parallel_ranges(threads_, matrix.rows, task_rows, [=](std::int64_t begin, std::int64_t end) {
      const Add own = add;  // A copy stays in registers.
      for (std::int64_t row = begin; row < end; row += slice_rows) {
        Two sums[slice_rows / 2] = {};
        for (int place = 0; place < width; ++place)
          own(row, place, row * width + place * std::int64_t{slice_rows}, sums);
#pragma GCC unroll 8
        for (int at = 0; at < slice_rows; ++at) {
          if (row + at < end) y[row + at] = sums[at / 2][at % 2];
        }
      }
    });
  }

  int threads_;
};

}  // namespace

std::unique_ptr<ProductKernels> make_cpu_products(int threads) {
  return std::make_unique<CpuProducts>(threads);
}

}  // namespace gapless
