// Matrices whose shapes strain the way that work is shared out.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "gapless/matrix_features.hpp"

namespace gapless::testing {

struct RowPlan {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t longest_step = 1;  ///< From one column to the next.
};

/// `plan(row, uniform number)` describes each row, which is cut off at the last column.
inline SparseMatrix planned(std::int64_t rows, std::int64_t columns,
                            const std::function<RowPlan(std::int64_t, double)>& plan) {
  const Random random(rows, columns);
  SparseMatrix matrix{rows, columns, {0}};
  for (std::int64_t row = 0; row < rows; ++row) {
    auto [column, count, longest_step] = plan(row, random.uniform(~row));
    for (column = std::max<std::int64_t>(column, 0); count > 0 && column < columns; --count) {
      matrix.column_indices.push_back(static_cast<std::int32_t>(column));
      column += 1 + random.bits(matrix.column_indices.size()) % longest_step;
    }
    matrix.row_starts.push_back(std::ssize(matrix.column_indices));
  }
  return matrix;
}

inline SparseMatrix with_zeros(SparseMatrix matrix, double share) {
  const Random random(1, 1);
  matrix.values.resize(matrix.column_indices.size());
  for (std::size_t at = 0; at < matrix.values.size(); ++at) {
    matrix.values[at] = random.uniform(at) < share ? -0.0 : at % 2 == 0 ? NAN : 1e-300;
  }
  return matrix;
}

inline SparseMatrix skewed_rows(std::int64_t rows, std::int64_t columns) {
  return planned(rows, columns, [&](std::int64_t row, double chance) {
    return RowPlan{row % 3 * row / 2, static_cast<std::int64_t>(std::pow(chance, -1.2)) - 1,
                   1 + row % 13};
  });
}

struct Shape {
  std::string name;
  SparseMatrix matrix;
  MatrixFeatureOptions options{.cache_lines = 5};
};

inline std::vector<Shape> awkward_shapes() {
  constexpr std::int64_t vast = std::int64_t{1} << 31;
  const auto each_row = [](RowPlan plan) { return [=](auto, auto) { return plan; }; };
  const auto band = [](std::int64_t row, double) { return RowPlan{row - 900, 12, 300}; };
  return {
      {"nothing", {}},
      {"no columns", planned(3, 0, each_row({}))},
      {"no entries", planned(40, 40, each_row({}))},
      {"only zeros", with_zeros(planned(9, 9, each_row({0, 9})), 1)},
      {"one entry", planned(1, 1, each_row({0, 1}))},
      {"one column", planned(3000, 1, each_row({0, 1}))},
      {"diagonal", planned(700, 700, [](auto row, auto) { return RowPlan{row, 1}; })},
      {"middles far apart", {1, vast, {0, 4}, {0, 1, 1 << 30, (1 << 30) + 5}}},
      {"far from the diagonal", planned(50, vast, each_row({vast - 40, 40, 3}))},
      {"vast and nearly empty", planned(300, vast, each_row({5, 9, vast / 5}))},
      {"one vast dense row",
       planned(1, 1 << 20, each_row({3, 400'001})),
       {.line_size = 7, .cache_lines = 1}},
      {"long rows",
       planned(3, 1 << 20, each_row({0, 1 << 16, 3})),
       {.line_size = 100, .cache_lines = 2}},
      {"longest lines",
       planned(2, 1 << 20, each_row({0, 70'000, 2})),
       {.line_size = 4096, .cache_lines = 3}},
      {"dense", planned(256, 256, each_row({0, 256})), {.line_size = 1, .cache_lines = 3}},
      {"mostly empty rows",
       planned(100'000, 500,
               [](auto, double chance) { return RowPlan{0, chance < 0.003 ? 3 : 0, 99}; })},
      {"band", planned(2000, 2000, band), {}},
      {"skewed", skewed_rows(20'000, 20'000), {.line_size = 6, .cache_lines = 9}},
      {"skewed, with zeros", with_zeros(skewed_rows(19'000, 25'000), 0.3)},
  };
}

}  // namespace gapless::testing
