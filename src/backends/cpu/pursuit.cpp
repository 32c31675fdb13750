#include "backends/cpu/pursuit.hpp"

#include <array>

namespace gapless {
namespace {

constexpr int tile_rows = 16;
constexpr int tile_columns = 128;

using Tile = float[tile_rows][tile_columns];

/// Reads in the order in which the cells are stored.
template <class T>
void read_tile(const T* corner, const PursuitStep& step, int rows, int columns, Tile& tile) {
  const std::int64_t down = step.cells.row_stride;
  const std::int64_t across = step.cells.column_stride;
  const double scale = step.inverse_scale;
  if (across == 1) {
    for (int row = 0; row < rows; ++row) {
#pragma omp simd
      for (int column = 0; column < columns; ++column)
        tile[row][column] = static_cast<float>(corner[row * down + column] * scale);
    }
    return;
  }
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row)
      tile[row][column] = static_cast<float>(corner[row * down + column * across] * scale);
  }
}

// The step is a copy, so that the compiler knows no store can change it.
StepSquares<float> advance_tile(const PursuitStep step, std::int64_t top, int rows,
                                std::int64_t left, int columns) {
  const StridedCells& cells = step.cells;
  const std::int64_t corner =
      (step.first_row + top) * cells.row_stride + left * cells.column_stride;
  Tile tile;
  if (cells.floats != nullptr) {
    read_tile(cells.floats + corner, step, rows, columns, tile);
  } else {
    read_tile(cells.doubles + corner, step, rows, columns, tile);
  }
  float primal = 0;
  float dual = 0;
  float multipliers = 0;
  for (int row = 0; row < rows; ++row) {
    const std::int64_t first = (top + row) * step.state.columns + left;
#pragma omp simd reduction(+ : primal, dual, multipliers)
    for (int column = 0; column < columns; ++column) {
      const auto [own_primal, own_dual, own_multiplier] =
          step.take(first + column, tile[row][column]);
      primal += own_primal;
      dual += own_dual;
      multipliers += own_multiplier;
    }
  }
  return {primal, dual, multipliers};
}

}  // namespace

void CpuPursuit::count_magnitudes(const StridedCells& cells, std::uint64_t* counts) {
  if (cells.row_stride < cells.column_stride) return count_magnitudes(cells.transposed(), counts);
  const auto parts =
      engine_.map_ranges(cells.rows, ceil_div(cells.rows, 64), [&](auto begin, auto end) {
        std::array<std::uint64_t, Magnitudes::bins> part{};
        for (std::int64_t row = begin; row < end; ++row) {
          for (std::int64_t column = 0; column < cells.columns; ++column)
            ++part[Magnitudes::bin_of(cells(row, column))];
        }
        return part;
      });
  for (const auto& part : parts) {
    for (int bin = 0; bin < Magnitudes::bins; ++bin) counts[bin] += part[bin];
  }
}

void CpuPursuit::advance(const PursuitStep& step, StepSquares<double>* totals) {
  const std::int64_t grain = round_up(ceil_div(1 << 15, step.state.columns), tile_rows);
  const auto parts = engine_.map_ranges(step.state.rows, grain, [&](auto begin, auto end) {
    StepSquares<double> part;
    for (std::int64_t top = begin; top < end; top += tile_rows) {
      const auto rows = static_cast<int>(std::min<std::int64_t>(tile_rows, end - top));
      for (std::int64_t left = 0; left < step.cells.columns; left += tile_columns) {
        const auto columns = std::min<std::int64_t>(tile_columns, step.cells.columns - left);
        part += advance_tile(step, top, rows, left, static_cast<int>(columns));
      }
    }
    return part;
  });
  for (const auto& part : parts) *totals += part;
}

}  // namespace gapless
