#include "backends/cpu/arrays.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace gapless {
namespace {

constexpr std::int64_t panel_depth = 128;
constexpr std::int64_t panel_columns = 48;

// The step is a copy, so that the compiler knows no store can change it.
template <class Step>
[[gnu::flatten]] double take_steps(const Step step, std::int64_t begin, std::int64_t end,
                                   int columns) {
  double total = 0;
  for (std::int64_t row = begin; row < end; ++row) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int column = 0; column < columns; ++column)
      sum += step({row, column, row * columns + column});
    total += sum;
  }
  return total;
}

void pack_panel(const Oriented& right, std::int64_t first_row, std::int64_t rows,
                std::int64_t first_column, std::int64_t columns, float* panel) {
  const float* corner =
      right.array.data + first_row * right.row_stride() + first_column * right.column_stride();
  if (right.is_transposed) {
    for (std::int64_t column = 0; column < columns; ++column) {
      const float* from = corner + column * right.array.columns;
      for (std::int64_t row = 0; row < rows; ++row) panel[row * panel_columns + column] = from[row];
    }
    return;
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; column += 16) {
      std::memcpy(panel + row * panel_columns + column, corner + row * right.array.columns + column,
                  16 * sizeof(float));
    }
  }
}

}  // namespace

void CpuArrays::for_each(std::int64_t rows, int columns, const steps::Any& step, double* sum) {
  const auto parts =
      engine_.map_ranges(rows, ceil_div(1 << 14, columns), [&](auto begin, auto end) {
        return std::visit([&](const auto& take) { return take_steps(take, begin, end, columns); },
                          step);
      });
  if (sum != nullptr) *sum = std::accumulate(parts.begin(), parts.end(), 0.0);
}

// A task takes a block of the product. Where those are few, the depth is cut into segments too.
void CpuArrays::multiply(const Oriented& left, const Oriented& right, const Array& product) {
  constexpr std::int64_t block_rows = 288;
  constexpr std::int64_t wanted_tasks = 32;
  const std::int64_t depth = left.columns();
  if (product.size() == 0) return;
  if (depth == 0) return void(std::fill_n(product.data, product.size(), 0.0F));
  const std::int64_t across = ceil_div(product.columns, panel_columns);
  const std::int64_t blocks = across * ceil_div(product.rows, block_rows);
  const std::int64_t segment =
      round_up(ceil_div(depth, ceil_div(wanted_tasks, blocks)), 4 * panel_depth);
  const std::int64_t segments = ceil_div(depth, segment);
  float* const partials = partials_.reserve((segments - 1) * product.size());

  parallel_for(engine_.threads, blocks * segments, [&](std::int64_t task) {
    const std::int64_t top = task % blocks / across * block_rows;
    const std::int64_t first_column = task % across * panel_columns;
    const std::int64_t columns = std::min(panel_columns, product.columns - first_column);
    const std::int64_t begin = task / blocks * segment;
    float* const to = begin == 0 ? product.data : partials + (task / blocks - 1) * product.size();
    alignas(64) float panel[panel_depth * panel_columns];
    for (std::int64_t first = begin; first < std::min(depth, begin + segment);
         first += panel_depth) {
      const std::int64_t count = std::min(panel_depth, depth - first);
      pack_panel(right, first, count, first_column, columns, panel);
      engine_.routines<float>().multiply(
          {std::min(block_rows, product.rows - top), columns, count,
           left.array.data + top * left.row_stride() + first * left.column_stride(),
           left.row_stride(), left.column_stride(), panel, panel_columns,
           to + top * product.columns + first_column, product.columns,
           first == begin ? Update::assign : Update::add});
    }
  });
  for (std::int64_t part = 0; part + 1 < segments; ++part) {
    ArrayKernels::for_each(product,
                           steps::AddScaled{partials + part * product.size(), product.data, 1});
  }
}

void CpuArrays::transform(const Hartley& hartley, const Array& from, const Array& to) {
  parallel_for(engine_.threads, from.columns / hartley_unit, [&](std::int64_t strip) {
    thread_local Scratch<float> scratch;
    const std::int64_t first = strip * hartley_unit;
    engine_.set->transform_strip(
        {from.rows, from.columns, hartley.radices.data(), static_cast<int>(hartley.radices.size()),
         hartley.roots, hartley.wave_rows,
         hartley.weights != nullptr ? hartley.weights + first : nullptr, hartley.is_to_waves,
         from.data + first, to.data + first, scratch.reserve(2 * from.rows * hartley_unit)});
  });
}

void CpuArrays::inverse_roots(const Array& squares, const Array& roots) {
  const int size = static_cast<int>(squares.columns);
  parallel_for(engine_.threads, squares.rows / size, [&](std::int64_t index) {
    float* square = squares.slice(index * size, size).data;
    engine_.routines<float>().factorise(square, size, size);
    engine_.routines<float>().invert_triangle(square, size, roots.slice(index * size, size).data);
  });
}

}  // namespace gapless
