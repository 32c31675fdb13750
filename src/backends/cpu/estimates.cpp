#include "backends/cpu/estimates.hpp"

#include <algorithm>
#include <vector>

#include "backends/cpu/engine.hpp"

namespace gapless {

template <class T>
void multiply_factors(int threads, const DenseMatrix<double>& left,
                      const DenseMatrix<double>& right, std::int64_t first_row, std::int64_t count,
                      T* product) {
  constexpr std::int64_t panel_columns = 96;
  constexpr std::int64_t tile_rows = 48;
  constexpr std::int64_t task_rows = 1024;
  const Engine engine{threads, &routines_for(chosen_instructions())};
  const std::int64_t depth = left.columns;
  const std::vector<T> rows(left.values.begin() + first_row * depth,
                            left.values.begin() + (first_row + count) * depth);
  const std::int64_t panels = ceil_div(right.rows, panel_columns);
  parallel_for(threads, panels * ceil_div(count, task_rows), [&](std::int64_t task) {
    const std::int64_t first_column = task % panels * panel_columns;
    const std::int64_t columns = std::min(panel_columns, right.rows - first_column);
    std::vector<T> panel(depth * panel_columns);
    for (std::int64_t column = 0; column < columns; ++column) {
      for (std::int64_t place = 0; place < depth; ++place) {
        panel[place * panel_columns + column] = right(first_column + column, place);
      }
    }
    alignas(64) T tile[tile_rows * panel_columns];
    const std::int64_t begin = task / panels * task_rows;
    const std::int64_t end = std::min(count, begin + task_rows);
    for (std::int64_t top = begin; top < end; top += tile_rows) {
      const std::int64_t height = std::min(tile_rows, end - top);
      engine.routines<T>().multiply({height, panel_columns, depth, rows.data() + top * depth, depth,
                                     1, panel.data(), panel_columns, tile, panel_columns,
                                     Update::assign});
      for (std::int64_t row = 0; row < height; ++row) {
        std::copy_n(tile + row * panel_columns, columns,
                    product + (top + row) * right.rows + first_column);
      }
    }
  });
}

template void multiply_factors(int, const DenseMatrix<double>&, const DenseMatrix<double>&,
                               std::int64_t, std::int64_t, float*);
template void multiply_factors(int, const DenseMatrix<double>&, const DenseMatrix<double>&,
                               std::int64_t, std::int64_t, double*);

}  // namespace gapless
